// What an agent says and does, as text for people.
import type { PlanEntry, SessionUpdate } from '@agentclientprotocol/sdk';
import type { AgentListener } from '../runner';
import type { MaskedLog } from '../secrets/masked-log';
import type { ToolCalls } from './tool-calls';

const LONGEST_REPLY = 8 * 1024 * 1024;
const STATUS: Record<PlanEntry['status'], string> = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

export class Transcript {
  /** The agent's text since its last tool call, with an empty line between messages. */
  reply = '';
  private speaking = false;
  private messageId: string | null = null;
  private midLine = false;

  constructor(
    private readonly log: MaskedLog,
    private readonly tools: ToolCalls,
    private readonly listener: AgentListener,
  ) {}

  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'text')
          this.say(update.content.text.toString(), update.messageId ?? null);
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

  private say(text: string, messageId: string | null): void {
    if (text === '') return;
    if (messageId !== this.messageId) {
      this.end();
      this.reply = `${this.reply.trimEnd()}\n\n`;
    }
    this.messageId = messageId;
    this.reply = ((this.speaking ? this.reply : '') + text).slice(-LONGEST_REPLY);
    this.speaking = true;
    this.midLine = !text.endsWith('\n');
    this.log.write(Buffer.from(text));
  }
}
