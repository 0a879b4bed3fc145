// An agent's tool calls, put together from the updates that mention them.
import { hash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { relative, resolve } from 'node:path';
import type { PlanEntry, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { ToolKind } from '../../../compiler/plan';
import { DEFAULT_AGENT } from '../../../compiler/plan-defaults';
import type { AgentListener, ToolCall } from '../runner';
import type { MaskedLog } from '../secrets/masked-log';

const LONGEST_TITLE = 300;
const LONGEST_DETAIL = 4000;
const INPUT_WAIT_MS = 2000;

export class ToolCalls {
  private readonly calls = new Map<string, ToolCallUpdate>();
  private readonly ended = new Set<string>();
  private readonly updates = new EventEmitter();

  /** Text is masked before it is cut or reflowed, since a secret would not be found afterwards. */
  constructor(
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
    const partial = !content?.length && isMap(earlier) && isMap(rawInput);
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
    const { kind, name, title, rawInput } = call;
    const diffs = (call.content ?? []).flatMap((part) =>
      part.type === 'diff' ? { path: part.path, text: part.newText } : [],
    );
    // Gemini gives no input, and says only in words which folder a command is for.
    const words = (call.content ?? []).flatMap((part) =>
      part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
    );
    const raw = JSON.stringify(rawInput ?? {}, sortKeys);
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
      kind: kind && Object.hasOwn(DEFAULT_AGENT.permissions, kind) ? (kind as ToolKind) : 'other',
      signature,
      description: `${this.title(call)}\n${shown}`.trimEnd(),
    };
  }
}

function isMap(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

// What an agent says and does, as text for people.

const LONGEST_REPLY = 8 * 1024 * 1024;
const STATUS: Record<PlanEntry['status'], string> = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

export class Transcript {
  /** The agent's last text. */
  reply = '';
  private speaking = false;
  private midLine = false;

  constructor(
    private readonly log: MaskedLog,
    private readonly tools: ToolCalls,
    private readonly listener: AgentListener,
  ) {}

  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'text') this.say(update.content.text.toString());
        break;
      case 'plan':
        this.line(
          [
            'Plan:',
            ...update.entries.map(({ status, content }) => `  ${STATUS[status] ?? '[ ]'} ${content}`),
          ].join('\n'),
        );
        break;
      case 'tool_call':
      case 'tool_call_update': {
        const { call, began, ended } = this.tools.note(update);
        const title = this.tools.title(call);
        if (began) this.speaking = false;
        if (began && !ended) this.line(`→ ${title}`);
        if (ended) this.line(`${call.status === 'failed' ? '✗' : '✓'} ${title}`);
        if (ended)
          this.listener.toolFinished(
            call.status === 'failed' ? `${title}, which failed` : title,
            this.tools.running,
          );
        break;
      }
      case 'usage_update': {
        const { cost } = update;
        if (cost?.currency === 'USD' && Number.isFinite(cost.amount) && cost.amount >= 0)
          this.listener.costReported(cost.amount);
        break;
      }
      default:
    }
  }

  line(text: string): void {
    this.end();
    this.log.write(Buffer.from(`${text}\n`));
  }

  /** Ends a line that the agent left open. */
  end(): void {
    if (this.midLine) this.log.write(Buffer.from('\n'));
    this.midLine = false;
  }

  private say(text: string): void {
    if (text === '') return;
    this.reply = ((this.speaking ? this.reply : '') + text).slice(-LONGEST_REPLY);
    this.speaking = true;
    this.midLine = !text.endsWith('\n');
    this.log.write(Buffer.from(text));
  }
}
