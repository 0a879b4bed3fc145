// Records what an agent is seen to do: its conversation, its finished tool calls and its cost.

import type { Turn } from '../../core/actions';
import { attemptOf } from '../../core/stage-queries';
import type { AgentListener, ToolCall } from '../../runner/runner';
import type { ActContext } from './act-context';
import { CallHandler } from './call-handler';
import { ToolPermissions } from './tool-permissions';
import { recordUsage } from './usage';

export class AgentHandler extends CallHandler implements AgentListener {
  /** Tool calls that have finished since the last checkpoint began. */
  private finished: string[] = [];
  private othersRunning = false;
  private readonly permissions: ToolPermissions;
  reportedCost = false;

  private readonly agent: string;

  constructor({ job, agent }: Turn, context: ActContext) {
    super(job, context);
    this.agent = agent.name;
    void this.listenForMessages();
    this.permissions = new ToolPermissions(agent.permissions, this);
  }

  /** The protocol has no way to speak during a turn, so the agent is stopped, and prompted again. */
  private async listenForMessages(): Promise<void> {
    while (!this.signal.aborted) {
      await this.context.nextOutsideEvent(this.signal);
      if (this.node.attempt?.untold) await this.inTurn(async () => this.pauseIfAsked());
    }
  }

  async opened(id: string): Promise<boolean> {
    await this.inTurn(async () =>
      this.context.recorder.record({
        type: 'conversation-opened',
        stage: this.node.path,
        id,
        agent: this.agent,
      }),
    );
    return !this.signal.aborted;
  }

  /** Tool calls that finish while a checkpoint is being taken share the next one. */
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

  costReported(total: number, report?: string): void {
    this.reportedCost = true;
    void this.inTurn(async () => {
      const before = attemptOf(this.node).conversation?.cost ?? 0;
      // Some agents count from nothing each time that they are started.
      const cost = total >= before ? total - before : total;
      recordUsage(this.context.recorder, { stage: this.node.path, usage: { cost }, total, report });
    });
  }

  tokensReported(tokens: number, report?: string): void {
    void this.inTurn(async () =>
      recordUsage(this.context.recorder, { stage: this.node.path, usage: { tokens }, report }),
    );
  }

  permit(tool: ToolCall): Promise<boolean | undefined> {
    return this.permissions.decide(tool);
  }
}
