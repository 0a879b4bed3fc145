// Keeps what an agent is seen to do: its conversation, its finished tool calls, its cost and its requests.
import type { Permission } from '../../../compiler/plan';
import { attemptOf } from '../../core/state';
import { CallHandler } from './call-handler';
import type { AgentListener, ToolCall } from './world';

export class AgentHandler extends CallHandler implements AgentListener {
  /** Tool calls that have finished since the last checkpoint began. */
  private finished: string[] = [];
  private othersRunning = false;
  /** Requests are put to a person one at a time. */
  private asking: Promise<unknown> = Promise.resolve();
  reportedCost = false;

  async opened(id: string): Promise<boolean> {
    await this.inTurn(async () =>
      this.context.recorder.record({ type: 'conversation-opened', stage: this.node.path, id }),
    );
    return !this.signal.aborted;
  }

  /** Those that finish while a checkpoint is being taken share the next. */
  toolFinished(title: string, othersRunning: boolean): void {
    this.othersRunning = othersRunning;
    if (this.finished.push(title) > 1) return;
    void this.inTurn(async () => {
      await this.checkpoint({ name: 'after-tools', tools: this.finished.splice(0) });
      if (this.othersRunning || this.finished.length > 0) return;
      if (this.node.stage.pause.includes('after-tools'))
        this.context.recorder.record({ type: 'pause-requested' });
      this.pauseIfAsked();
    });
  }

  costReported(total: number): void {
    this.reportedCost = true;
    void this.inTurn(async () => {
      const before = attemptOf(this.node).conversation?.cost ?? 0;
      // Some agents count from nothing each time that they are started.
      const cost = total >= before ? total - before : total;
      this.context.recorder.record({ type: 'usage-reported', stage: this.node.path, usage: { cost }, total });
    });
  }

  permit(tool: ToolCall, policy: Permission): Promise<boolean | undefined> {
    const answer = this.asking.then(() => this.decide(tool, policy));
    this.asking = answer;
    return answer;
  }

  private async decide(tool: ToolCall, policy: Permission): Promise<boolean | undefined> {
    if (policy !== 'ask')
      return this.inTurn(async () => (await this.pauseAfterModel(tool)) && policy === 'allow');
    await this.inTurn(() => this.ask(tool));
    while (attemptOf(this.node).request && !this.signal.aborted) await this.context.news(this.signal);
    return this.inTurn(async () => {
      const permit = attemptOf(this.node).conversation?.permits.get(tool.signature);
      this.context.recorder.record({ type: 'permit-used', stage: this.node.path, about: tool.signature });
      return permit?.allowed === true;
    });
  }

  private async ask({ signature, description }: ToolCall): Promise<void> {
    if (attemptOf(this.node).conversation?.permits.has(signature)) return;
    await this.checkpoint({ name: 'after-model' });
    const request = { kind: 'permission', message: description } as const;
    this.context.recorder.record({
      type: 'request-opened',
      stage: this.node.path,
      request,
      about: signature,
    });
  }

  /** The tool call that it paused before must get past that boundary when it is made again. */
  private async pauseAfterModel({ signature }: ToolCall): Promise<true> {
    if (
      !this.node.stage.pause.includes('after-model') ||
      attemptOf(this.node).conversation?.paused === signature
    )
      return true;
    await this.checkpoint({ name: 'after-model', before: signature });
    this.context.recorder.record({ type: 'pause-requested' });
    this.pauseIfAsked();
    return true;
  }
}
