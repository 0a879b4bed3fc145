// An attempt until its work has ended.

import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import type { Command, Fields, Values } from '../../../compiler/plan';
import { type Act, type Action, record } from '../actions';
import { prepareJob } from '../render/job';
import { promptAct } from '../render/prompt';
import { stageScope } from '../render/scope';
import { attemptOf, type StageList, type StageState, type State } from '../state';
import { nextInForEach } from './for-each';
import { nextInGroup } from './group';
import { doubtRequest, nextForEffect } from './once-effects';
import { nextInRepeat } from './repeat';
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
    case 'prompt':
      return afterRecordingStart(node, promptAct(state, node, work));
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

/** Settles whether `once` work has happened. It comes before any restore, which could hide the signs. */
export function beforeOnceEffect(state: State, node: StageState): Action | undefined {
  const { path: stage } = node;
  const { probe, outputs, timeoutMs } = node.stage;
  const known = (state.effects.get(node.identity)?.value ?? null) as Values | null;
  const course = nextForEffect(state, node);
  if (typeof course === 'object') return { type: 'conclude', stage, outputs: course.outputs };
  if (course === 'doubt') {
    const cause = probe ? attemptOf(node).probed?.message : 'It has no probe.';
    const request = doubtRequest(state, node.identity, `Stage ${stage}`, {
      cause,
      fields: withDefaults(outputs, known),
    });
    return record({ type: 'request-opened', stage, request });
  }
  if (course === 'run' || !probe) return undefined;
  const job = prepareJob(state, node, probe, timeoutMs);
  if (!job.ok) return failAttempt(node, { kind: 'error', message: job.message });
  return { type: 'probe', stage, job: job.value, outputs, known };
}

/** A person who says that the effect happened need not repeat the outputs that it is known to have given. */
function withDefaults(fields: Fields, known: Values | null): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [
      name,
      known && Object.hasOwn(known, name) ? { ...field, default: known[name] } : field,
    ]),
  );
}
