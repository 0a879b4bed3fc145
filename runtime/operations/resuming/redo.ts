// What a person may add to a resume: stages to do again, and a note for the attempts to come.

import { listSome } from '../../../compiler/reporting/wording';
import { walkStages } from '../../../compiler/stage-walk';
import { nextToWork, readsNotes } from '../../core/decide/notes';
import { passedOver, planRedo, redoEvents, unsettledIn } from '../../core/decide/redo';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import type { Recorder } from '../../owner/recorder';
import { signedMessage } from '../../owner/told-messages';
import { knownStage } from '../arguments';

export interface Redoing {
  /** The stages and instances to do again. */
  redo?: string[];
  /** Redoes each that failed under `on-fail: continue`. */
  failed?: boolean;
  /** A note for the feedback of the attempts to come. */
  message?: string;
}

const NAMED = 10;

/** Gives the paths of the stages that were asked for, or undefined if the resume is no redo. */
export function orderRedo(recorder: Recorder, { redo = [], failed }: Redoing): string[] | undefined {
  if (redo.length === 0 && !failed) return undefined;
  const { state } = recorder;
  const { id: run } = state;
  const named = redo.map((path) => reachedStage(state, path));
  const failures = failed ? passedOver(state) : [];
  if (failed && failures.length === 0)
    throw problem('nothing-failed', { run, stopped: [...state.progress.stopped][0]?.path });
  const plan = planRedo([...named, ...failures]);
  const skipped = plan.stages.find((node) => node.status === 'skipped' && !plan.dependents.includes(node));
  if (skipped) throw problem('nothing-to-redo', { run, stage: skipped.path, skipped: true });
  const unsettled = unsettledIn(state, plan);
  if (unsettled) throw problem('redo-too-early', { run, ...unsettled, stage: unsettled.node.path });

  const events = redoEvents(state, plan, named);
  for (const event of events) recorder.record(event);
  const [{ stages, dependents }] = events;
  const asked = new Set(stages);
  const later = dependents.filter((path) => !asked.has(path));
  const then = later.length > 0 ? `, and then ${listSome(later, NAMED)}` : '';
  recorder.notice('info', `Doing ${listSome(stages, NAMED)} again${then}.`);
  return stages;
}

function reachedStage(state: State, path: string): StageState {
  const { progress, plan, id: run } = state;
  const planned =
    !progress.byPath.has(path) && [...walkStages(plan.stages)].some((each) => each.path === path);
  const node = planned ? undefined : knownStage(state, path);
  if (node && (node.attempt || node.status !== 'pending' || node.redone)) return node;
  throw problem('nothing-to-redo', { run, stage: path, skipped: false });
}

/** Gives the note to the stages that are `redone`, or else to those that work next. Says which those are. */
export function giveNote(recorder: Recorder, message: string, redone: string[] | undefined): string[] {
  const { state } = recorder;
  const { progress } = state;
  const signed = signedMessage(state, message);
  const nodes = redone?.flatMap((path) => progress.byPath.get(path) ?? []) ?? nextToWork(progress);
  const stages = nodes.filter((node) => readsNotes(progress, node)).map(({ path }) => path);
  if (stages.length === 0) throw problem('no-attempt-to-come', { run: state.id });
  recorder.record({ type: 'note-given', stage: null, stages, ...signed });
  recorder.notice('info', `The note goes to ${listSome(stages, NAMED)}.`);
  return stages;
}

/** Only a stage's turn shows whether its `if` holds. */
export function warnOfUnreadNote(recorder: Recorder, stages: string[]): void {
  const skipped = stages.filter((path) => recorder.state.progress.byPath.get(path)?.status === 'skipped');
  if (skipped.length > 0)
    recorder.notice('warning', `The note did not reach what was skipped: ${listSome(skipped, NAMED)}.`);
}
