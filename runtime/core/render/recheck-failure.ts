// Why a recheck stops the run: what no longer holds, who proved it, and who has changed files since.

import { doneBy } from '../../../compiler/kinds';
import { count, listSome } from '../../../compiler/reporting/wording';
import { isWorkIn } from '../proofs';
import type { CheckResult, Directory, Proof, StageState } from '../stage-state';
import type { Moment, State } from '../state';

const NAMED = 5;

export const FILES_KEEP_CHANGING =
  'The files changed each time that they were being checked again. Stop what writes them, or have git ignore them.';

export function recheckFailure(
  state: State,
  effect: StageState | null,
  failed: { proof: Proof; result: CheckResult }[],
): string {
  const [first] = failed;
  if (!first) throw new Error('No recheck has failed');
  const { proof, result } = first;
  const subject = `Criterion ${proof.criterion.id} passed in stage ${proof.node.path}`;
  const others = failed.length > 1 ? ` ${count(failed.length - 1, 'other check')} did not pass either.` : '';
  if (result.verdict === 'error')
    return `${subject}, but could not be checked again: ${result.message}${others}`;
  const where = result.clean
    ? 'fails in a fresh worktree, which has no ignored files but those that "isolation.setup" and "isolation.copy" give it'
    : 'fails now';
  return `${subject}, but ${where}. ${whoChanged(state, effect, proof)}${others}`;
}

function whoChanged(state: State, effect: StageState | null, proof: Proof): string {
  const directory = effect?.directory ?? state.progress.workspace;
  if (directory.tree === null) return 'Without file checkpoints, nothing shows what has changed since.';
  const { stages, edited } = changesSince(state, directory, proof);
  // An earlier attempt of the effect's own stage may have left its changes.
  if (effect?.attempt && effect.attempt.number > 1 && effect.base !== effect.attempt.base)
    stages.push(effect.path);
  const causes = [
    stages.length > 0 && `${stages.length > 1 ? 'stages' : 'stage'} ${listSome(stages, NAMED)} changed files`,
    edited.length > 0 && `a person edited ${listSome(edited, NAMED)}`,
  ].filter(Boolean);
  return causes.length > 0
    ? `Since then, ${causes.join(', and ')}.`
    : 'No other stage has changed files since.';
}

function changesSince(
  { tip, progress }: State,
  directory: Directory,
  { node: prover, check }: Proof,
): { stages: string[]; edited: string[] } {
  // A pass in a worktree saw nothing that was done elsewhere after that was made.
  const planned = progress.rechecks.worktrees.get(prover.directory)?.plannedAt;
  const since =
    planned !== undefined && check.passedAt === prover.proofs?.passedAt ? planned : check.passedAt;
  const [stages, edited] = [new Set<string>(), new Set<string>()];
  const until = since || (prover.proofs?.passedAt ?? 0);
  for (let moment: Moment | null = tip; moment && moment.position > until; moment = moment.parent) {
    const { event } = moment;
    if (event.type === 'edits-found') for (const path of event.paths) edited.add(path);
    const node = event.type === 'stage-finished' ? progress.byPath.get(event.stage) : undefined;
    if (node && node !== prover && changedFiles(node) && reached(node, directory)) stages.add(node.path);
  }
  return { stages: [...stages].reverse(), edited: [...edited].sort() };
}

function changedFiles({ stage, status, base, attempt }: StageState): boolean {
  const doer = doneBy(stage);
  return (
    status === 'passed' && doer !== 'stages' && doer !== 'instances' && base !== attempt?.treeAfterChecks
  );
}

/** The earlier rounds of a `repeat` prove nothing any more, but their changes stay. */
function reached(node: StageState, directory: Directory): boolean {
  return node.proofs ? isWorkIn(node, directory) : true;
}
