// An attempt until its work has ended.

import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import type { Command } from '../../../compiler/plan';
import { type Act, type Action, record } from '../actions';
import { agentFor } from '../chosen';
import { courseFor } from '../limits';
import { promptAct } from '../render/agent-messages';
import { prepareJob } from '../render/job';
import { stageScope } from '../render/scope';
import { attemptOf } from '../stage-queries';
import type { StageList, StageState } from '../stage-state';
import type { State } from '../state';
import { nextInForEach, nextInGroup, nextInRepeat } from './groups-and-loops';
import { failAttempt } from './retry';

/** Starts an attempt's work, or starts it again. */
export function nextInWork(state: State, node: StageState): Action | StageList {
  const { work, outputs } = node.stage;
  const stage = node.path;
  switch (work?.kind) {
    case undefined:
      return record({ type: 'work-finished', stage, outputs: {}, tree: node.directory.tree });
    case 'ask': {
      const message = renderText(work.message, stageScope(state, node));
      if (!message.ok) return failAttempt(node, { kind: 'error', message: `ask: ${message.message}` });
      const request = { kind: 'question', message: message.value, fields: outputs } as const;
      return record({ type: 'request-opened', stage, request });
    }
    case 'group':
      return nextInGroup(state, node, work);
    case 'for-each':
      return nextInForEach(state, node, work);
    case 'repeat':
      return nextInRepeat(state, node, work);
    case 'run':
      return afterRecordingStart(node, commandAct(state, node, work.command));
    case 'prompt': {
      const course = courseFor(node, agentFor(node, work));
      // The work ends as any failed work does, so that protected files are still put back.
      if ('stop' in course)
        return record({ type: 'work-finished', stage, failure: course.stop, tree: node.directory.tree });
      const agent = 'use' in course ? course.use : course.waitFor;
      return afterRecordingStart(node, promptAct(state, node, { ...work, agent }));
    }
  }
}

function commandAct(state: State, node: StageState, command: Command): Result<Act> {
  const { outputs, timeoutMs } = node.stage;
  const job = prepareJob(state, node, command, timeoutMs);
  const written = attemptOf(node).savedProgress?.written ?? null;
  return job.ok
    ? { ok: true, value: { type: 'work', stage: node.path, job: job.value, outputs, written } }
    : job;
}

/** Nothing runs before its start is on record. */
function afterRecordingStart(node: StageState, act: Result<Act>): Action {
  if (!act.ok) return failAttempt(node, { kind: 'error', message: act.message });
  return attemptOf(node).live ? act.value : record({ type: 'work-started', stage: node.path });
}
