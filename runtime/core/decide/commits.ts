// The run's own branch. What it should hold is part of the state, so moving it there can always be done again.

import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import { type ActOf, type Recording, record } from '../actions';
import type { Commit } from '../event-fields';
import { gateScope } from '../render/scope';
import type { BranchEntry, StageState } from '../stage-state';
import { type State, startOf } from '../state';

export function branchOf(run: string): string {
  return `pawl/${run}`;
}

export function branchAct({ branch, progress }: State): ActOf<'branch'> | undefined {
  const tip = progress.branch;
  // Files come first, since in a worktree the branch is what they are compared with.
  if (!branch || progress.restore || branch.at === (tip?.position ?? 0)) return undefined;
  return { type: 'branch', stage: null, tip };
}

/** The newest commit of the present timeline that has been made. */
export function recordedHead({ branch, progress }: State): string | null {
  if (!branch) return null;
  for (
    let entry = progress.branch;
    entry && entry.position > (branch.kept?.upTo ?? 0);
    entry = entry.parent
  ) {
    const made = 'head' in entry ? entry.head : branch.commits.get(entry.position);
    if (made) return made;
  }
  return branch.kept?.head ?? branch.base;
}

/** The commit for a stage that has passed. It has what the stage changed, and nothing that a person or another stage did. */
export function commitFor(state: State, node: StageState, ticked?: string): Result<Commit | undefined> {
  const { workspace, branch } = state.progress;
  const { author } = workspace;
  const to = ticked ?? workspace.tree;
  const from = lastCommitted(branch) ?? state.moments.get(0)?.tree;
  if (state.plan.checkpoint.files !== 'commit' || author?.stage !== node.path || !from || !to)
    return { ok: true, value: undefined };
  const spans = [...workspace.spans, { ...author, to }]
    .filter((span) => span.stage === node.path && span.from !== span.to)
    .map((span) => ({ from: span.from, to: span.to }));
  const settled = settledIn(state, node);
  const tracking = node.attempt?.tracking;
  if (spans.length === 0 && !settled && !tracking) return { ok: true, value: undefined };
  const { message, name } = node.stage;
  const text = renderText(message ?? [name ? `${node.path}: ${name}` : node.path], gateScope(state, node));
  return text.ok
    ? {
        ok: true,
        value: {
          message: text.value,
          from,
          to,
          spans,
          ...(settled && { settled }),
          ...(tracking && { tracking }),
        },
      }
    : text;
}

/** The last step of a worktree run that passes, once its files are saved. Undefined if its branch has had it. */
export function reachResult(state: State): Recording | undefined {
  const { id, plan, location, progress } = state;
  const [from, to, tip] = [startOf(state).tree, progress.workspace.tree, progress.branch];
  if (!location.worktree || !from || !to) return undefined;
  if (tip ? 'stage' in tip && tip.stage === null && tip.to === to : from === to) return undefined;
  const subject =
    plan.checkpoint.files === 'commit' ? `Changes made outside the stages of ${plan.name}` : plan.name;
  const message = `${subject}\n\nThe run passed with these files.\n\nPawl-Run: ${id}`;
  return record({ type: 'result-reached', commit: { message, from, to } });
}

function settledIn({ effects }: State, { identity, attempt }: StageState): Commit['settled'] {
  const { from, to } = effects.get(identity)?.files ?? {};
  return from && to && attempt?.settled.length ? { from, to, paths: attempt.settled } : undefined;
}

function lastCommitted(entry: BranchEntry | null): string | undefined {
  return entry && 'to' in entry ? entry.to : undefined;
}
