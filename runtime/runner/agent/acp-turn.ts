// One turn with an agent that speaks the Agent Client Protocol, from its greeting to the end of its answer.
import type {
  ClientConnection,
  ClientContext,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  StopReason,
} from '@agentclientprotocol/sdk';
import type { Turn } from '../../core/actions';
import type { Failure } from '../../core/event-fields';
import { messageOf } from '../../errors';
import { bundle } from '../../system/installation';
import type { Streams } from '../processes/spawn';
import type { AgentListener } from '../runner';
import type { MaskedLog } from '../secrets/masked-log';
import { AgentError, explainError, isTransient } from './errors';
import { profileOf } from './profiles';
import type { ErrorWatch } from './profiles/profile';
import {
  configure,
  type Folders,
  IdleTimeout,
  initialize,
  newSession,
  resumeSession,
  type Session,
} from './session';
import { ToolCalls } from './tool-calls';
import { Transcript } from './transcript';

/** How often one turn is taken up again after a refusal has ended it. */
const MOST_REFUSALS = 20;

/** The agent's last text, why there is none, or why its old conversation could not be continued. */
export type TurnResult = { reply: string } | { failure: Failure } | { lost: string };

export class AcpTurn {
  /** The first line that was no message of the protocol. */
  nonProtocolLine: string | undefined;
  /** Whether the agent has been given its prompt. What it sends before that is a replay. */
  working = false;
  /** The titles of the calls that were refused since the last prompt. */
  private refused: string[] = [];
  private sessionId: string | undefined;
  private errorWatch: ErrorWatch | undefined;
  private readonly tools: ToolCalls;
  private readonly transcript: Transcript;
  private readonly idleTimeout = new IdleTimeout(() => this.tools.running);

  constructor(
    private readonly turn: Turn,
    private readonly folders: Folders,
    log: MaskedLog,
    private readonly listener: AgentListener,
    mask: (text: string) => string,
  ) {
    this.tools = new ToolCalls(turn.agent, folders.cwd, mask);
    this.transcript = new Transcript(log, this.tools, listener);
  }

  /** Undefined if the agent hung up, which its exit explains. */
  async run({ stdin, stdout }: Streams, signal: AbortSignal): Promise<TurnResult | undefined> {
    const { connect, PROTOCOL_VERSION }: typeof import('./acp') = require(bundle('acp'));
    const connection = connect(stdin, stdout, {
      update: ({ update }) => this.working && this.take(update),
      permission: (request) => this.permit(request),
      heard: (line, understood) => {
        if (understood) this.idleTimeout.heard();
        else this.nonProtocolLine ??= line;
      },
    });
    // An agent that outlives its tools would go on to its next step. The SDK would send this too late.
    const cancel = (): void => {
      this.refused = [];
      const message = { jsonrpc: '2.0', method: 'session/cancel', params: { sessionId: this.sessionId } };
      if (this.working && stdin.writable) stdin.write(`${JSON.stringify(message)}\n`);
    };
    signal.addEventListener('abort', cancel);
    try {
      const session = await this.open(connection, PROTOCOL_VERSION);
      return 'lost' in session ? session : await this.prompt(connection, session);
    } catch (error) {
      if (!connection.signal.aborted) return { failure: explainError(this.turn.agent, error, this.working) };
      return error instanceof RangeError
        ? { failure: explainError(this.turn.agent, new AgentError(error.message), this.working) }
        : undefined;
    } finally {
      signal.removeEventListener('abort', cancel);
      this.transcript.end();
      connection.close();
    }
  }

  private async open({ agent }: ClientConnection, version: number): Promise<Session | { lost: string }> {
    const { agent: settings, conversation } = this.turn;
    const can = (await this.idleTimeout.wait(initialize(agent, version), 'opening')).agentCapabilities ?? {};
    if (conversation === null)
      return this.idleTimeout.wait(newSession(agent, settings, this.folders, can), 'opening');
    try {
      return await this.idleTimeout.wait(
        resumeSession(agent, settings, this.folders, can, conversation),
        'opening',
      );
    } catch (error) {
      // A lapsed login or a rate limit is no reason to throw the work away.
      if (isTransient(settings, error)) throw error;
      return {
        lost: `The agent ${settings.name} could not continue its conversation: ${messageOf(error).replace(/\.?$/, '.')}`,
      };
    }
  }

  private async prompt({ agent }: ClientConnection, session: Session): Promise<TurnResult | undefined> {
    const { agent: settings, message } = this.turn;
    const { sessionId } = session;
    await this.idleTimeout.wait(configure(agent, settings, session), 'opening');
    if (!(await this.listener.opened(sessionId))) return undefined;
    this.sessionId = sessionId;
    this.working = true;
    let stopReason = await this.send(agent, sessionId, message);
    // Some agents take a refusal as the end of their turn.
    for (let count = 0; stopReason === 'cancelled' && this.refused.length > 0; count++) {
      if (count === MOST_REFUSALS) {
        const message = `The agent ${settings.name} kept asking for what "permissions" refuses: ${this.refused.at(-1)}`;
        return { failure: { kind: 'work', message } };
      }
      stopReason = await this.send(agent, sessionId, afterRefusal(this.refused));
    }
    if (stopReason === 'refusal') {
      return {
        failure: {
          kind: 'work',
          message: `The agent ${settings.name} refused the task. Reword the prompt.`,
          output: this.transcript.reply,
        },
      };
    }
    if (!stopReason || stopReason === 'cancelled') {
      return {
        failure: { kind: 'work', message: `The agent ${settings.name} broke off before it had finished.` },
      };
    }
    // It ran into one of its own limits, so the gate decides.
    if (stopReason !== 'end_turn') this.transcript.line(`The agent stopped early: ${stopReason}.`);
    return { reply: this.transcript.reply };
  }

  private async send(agent: ClientContext, sessionId: string, text: string): Promise<StopReason | undefined> {
    this.refused = [];
    this.errorWatch = profileOf(this.turn.agent).watchForError?.();
    const request = agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
    const response = await this.idleTimeout.wait(request, 'working');
    // It is still a draft in the protocol.
    const tokens = (response as { usage?: { totalTokens?: number } } | null)?.usage?.totalTokens ?? 0;
    if (Number.isSafeInteger(tokens) && tokens > 0) this.listener.tokensReported(tokens);
    const error = this.errorWatch?.error();
    if (error) throw error;
    return response?.stopReason;
  }

  private take(update: SessionUpdate): void {
    this.errorWatch?.take(update);
    this.transcript.take(update);
  }

  private async permit({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const call = await this.tools.requested(toolCall);
    const allowed = await this.listener.permit(this.tools.tool(call));
    // An agent that is being ended must not take silence for a refusal, and go on.
    if (allowed === undefined) return new Promise(() => {});
    this.transcript.line(`${allowed ? 'Allowed' : 'Refused'} ${this.tools.title(call)}`);
    if (allowed) await profileOf(this.turn.agent).prepareCall?.(call);
    else {
      this.tools.drop(call.toolCallId);
      this.refused.push(this.tools.title(call));
    }
    // Options are chosen by kind, since each agent has its own ids. "Always" would be saved in the agent's settings.
    const option = options.find(({ kind }) => kind === (allowed ? 'allow_once' : 'reject_once'));
    return {
      outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
    };
  }
}

function afterRefusal(titles: string[]): string {
  const list = titles.map((title) => `- ${title}`).join('\n');
  return `Permission was refused for:\n${list}\n\nDo not try that again. Go on with the task without it, and end with the reply that it asks for.`;
}
