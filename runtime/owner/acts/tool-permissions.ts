// Whether an agent may make a tool call: as the pipeline's `permissions` say, or as a person does.

import type { Agent } from '../../../compiler/plan';
import { attemptOf } from '../../core/stage-queries';
import type { ToolCall } from '../../runner/runner';
import { TaskQueue } from '../../system/queue';
import type { CallHandler } from './call-handler';

export class ToolPermissions {
  /** Requests are put to a person one at a time. */
  private readonly requests = new TaskQueue();

  constructor(
    private readonly policies: Agent['permissions'],
    private readonly handler: CallHandler,
  ) {}

  /** Whether the call is allowed. There is no answer if the agent is being ended. */
  decide(tool: ToolCall): Promise<boolean | undefined> {
    const policy = this.policies[tool.kind];
    return this.requests.run(() => {
      if (policy === 'ask') return this.askPerson(tool);
      return this.handler.inTurn(async () => {
        await this.pauseAfterModel(tool);
        return policy === 'allow';
      });
    });
  }

  private async askPerson({ signature: about, description }: ToolCall): Promise<boolean | undefined> {
    const { handler } = this;
    const { node, context, signal } = handler;
    await handler.inTurn(async () => {
      if (attemptOf(node).conversation?.permits.has(about)) return;
      await handler.checkpoint({ name: 'after-model' });
      const request = { kind: 'permission', message: description } as const;
      context.recorder.record({ type: 'request-opened', stage: node.path, request, about });
    });
    while (attemptOf(node).request && !signal.aborted) await context.nextOutsideEvent(signal);
    return handler.inTurn(async () => {
      const permit = attemptOf(node).conversation?.permits.get(about);
      context.recorder.record({ type: 'permit-used', stage: node.path, about });
      return permit?.allowed === true;
    });
  }

  /** The run pauses only once before a tool call, or a resume would never get past it. */
  private async pauseAfterModel({ signature }: ToolCall): Promise<void> {
    const { node, context } = this.handler;
    if (!node.stage.pause.includes('after-model') || attemptOf(node).conversation?.paused === signature)
      return;
    await this.handler.checkpoint({ name: 'after-model', before: signature });
    context.recorder.record({ type: 'pause-requested' });
    this.handler.pauseIfAsked();
  }
}
