import { renderText } from '../../compiler/expressions/evaluate';
import { type Action, record } from './actions';
import { failAttempt } from './ending';
import { prepareJob } from './job';
import { stageScope } from './scope';
import type { StageState, State } from './state';

/** Starts an attempt's work, or starts it again after an interruption. */
export function nextInWork(state: State, node: StageState): Action {
  const { work, outputs, timeoutMs } = node.stage;
  const stage = node.path;
  switch (work?.kind) {
    case undefined:
      return record({ type: 'work-finished', stage, outputs: {}, tree: node.place.tree });
    case 'ask': {
      const message = renderText(work.message, stageScope(state, node));
      if (!message.ok) return failAttempt(node, { kind: 'error', message: `ask: ${message.message}` });
      const request = { kind: 'question', message: message.value, fields: outputs } as const;
      return record({ type: 'request-opened', stage, request });
    }
    case 'run': {
      const job = prepareJob(state, node, work.command, timeoutMs);
      if (!job.ok) return failAttempt(node, { kind: 'error', message: job.message });
      return { type: 'work', stage, job: job.value, outputs };
    }
  }
}
