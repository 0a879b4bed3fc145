// An agent's tool calls, put together from the updates that mention them.
import { hash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { relative, resolve } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Permission, ToolKind } from '../../../compiler/plan';
import { DEFAULT_AGENT } from '../../../compiler/plan-defaults';
import type { AgentSettings } from '../../core/actions';
import { isObject, sortedJson } from '../../core/json';
import type { ToolCall } from '../runner';
import { profileOf } from './profiles';

const LONGEST_TITLE = 300;
const LONGEST_DETAIL = 4000;
const INPUT_WAIT_MS = 2000;

export class ToolCalls {
  private readonly calls = new Map<string, ToolCallUpdate>();
  private readonly ended = new Set<string>();
  private readonly updates = new EventEmitter();

  /** Text is masked before it is cut or reflowed, since a secret would not be found afterwards. */
  constructor(
    private readonly agent: AgentSettings,
    private readonly folder: string,
    private readonly mask: (text: string) => string,
  ) {}

  /** Whether any has begun and not ended. */
  get running(): boolean {
    return this.calls.size > 0;
  }

  /** Gives all that is known of the call, and whether this update is its first or its last. */
  note(update: ToolCallUpdate): { call: ToolCallUpdate; began: boolean; ended: boolean } {
    const { toolCallId: id } = update;
    const known = Object.fromEntries(
      Object.entries(update).filter(([, value]) => value !== null && value !== undefined),
    );
    const call = { ...this.calls.get(id), ...known } as ToolCallUpdate;
    if (this.ended.has(id)) return { call, began: false, ended: false };
    const began = !this.calls.has(id);
    const ended = call.status === 'completed' || call.status === 'failed';
    this.calls.set(id, call);
    if (ended) this.drop(id);
    this.updates.emit(`call ${id}`);
    return { call, began, ended };
  }

  /**
   * All that is known of a call for which permission is asked. opencode announces a call under a stand-in title, leaves
   * a command's folder out of its request, and sends the whole input just before that request or just after.
   */
  async requested(request: ToolCallUpdate): Promise<ToolCallUpdate> {
    const { toolCallId: id, title, rawInput, content } = request;
    const announced = this.calls.get(id);
    if (announced?.status === 'pending' && title && title !== announced.title)
      await once(this.updates, `call ${id}`, { signal: AbortSignal.timeout(INPUT_WAIT_MS) }).catch(() => {});
    const earlier = this.calls.get(id)?.rawInput;
    const { call } = this.note({ ...request, status: 'pending' });
    const partial = !content?.length && isObject(earlier) && isObject(rawInput);
    return partial ? { ...call, rawInput: { ...earlier, ...rawInput } } : call;
  }

  /** For a call that was refused, which an agent need not mention again. */
  drop(id: string): void {
    this.calls.delete(id);
    this.ended.add(id);
  }

  /** One line that names the call and the files that it touches. */
  title(call: ToolCallUpdate): string {
    const diffs = (call.content ?? []).flatMap((part) => (part.type === 'diff' ? part.path : []));
    const title = this.mask(`${call.title ?? call.name ?? 'a tool call'}`)
      .replace(/\s+/g, ' ')
      .trim();
    const paths = [...(call.locations ?? []).map(({ path }) => path), ...diffs].map((path) =>
      this.mask(relative(this.folder, resolve(this.folder, path))),
    );
    const unnamed = [...new Set(paths)].filter((path) => path !== '' && !title.includes(path));
    return `${call.kind ?? 'other'}: ${title}${unnamed.length > 0 ? ` (${unnamed.join(', ')})` : ''}`.slice(
      0,
      LONGEST_TITLE,
    );
  }

  /** A person's answer holds for the same tool with the same content, whatever id the agent gives it next time. */
  tool(call: ToolCallUpdate): ToolCall {
    const { kind, name, title } = call;
    const diffs = (call.content ?? []).flatMap((part) =>
      part.type === 'diff' ? { path: part.path, text: part.newText } : [],
    );
    // Gemini gives no input, and says only in words which folder a command is for.
    const words = (call.content ?? []).flatMap((part) =>
      part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
    );
    const raw = sortedJson(this.withoutFreeText(call) ?? {});
    const input = raw === '{}' ? words.join('\n') : raw;
    const paths = (call.locations ?? []).map(({ path }) => path);
    const signature = hash('sha256', JSON.stringify([kind, name, title, input, diffs, paths])).slice(0, 32);
    const details = [
      input,
      ...diffs.map(({ path, text }) => `${relative(this.folder, path)} becomes:\n${text}`),
    ];
    const whole = [title && title.length > LONGEST_TITLE / 2 ? title : '', ...details]
      .filter(Boolean)
      .map(this.mask)
      .join('\n');
    const shown =
      whole.length > LONGEST_DETAIL
        ? `${whole.slice(0, LONGEST_DETAIL)}\n[${whole.length - LONGEST_DETAIL} more characters]`
        : whole;
    return {
      kind: this.strictestKind(call),
      signature,
      description: `${this.title(call)}\n${shown}`.trimEnd(),
    };
  }

  /** A person decides on the command, and not on what the model says of it. */
  private withoutFreeText({ kind, rawInput }: ToolCallUpdate): unknown {
    const { freeText = [] } = profileOf(this.agent);
    if (kind !== 'execute' || !isObject(rawInput)) return rawInput;
    return Object.fromEntries(Object.entries(rawInput).filter(([key]) => !freeText.includes(key)));
  }

  private strictestKind(call: ToolCallUpdate): ToolKind {
    const own =
      call.kind && Object.hasOwn(DEFAULT_AGENT.permissions, call.kind) ? (call.kind as ToolKind) : 'other';
    const kinds = [own, ...(profileOf(this.agent).otherKinds?.(call) ?? [])];
    const withAnswer = (answer: Permission): ToolKind | undefined =>
      kinds.find((kind) => this.agent.permissions[kind] === answer);
    return withAnswer('deny') ?? withAnswer('ask') ?? own;
  }
}
