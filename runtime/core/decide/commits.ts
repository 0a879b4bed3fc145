// The run's own branch. What it should hold is part of the state, so moving it there can always be done again.

import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import type { ActOf } from '../actions';
import type { Commit } from '../events';
import { gateScope } from '../render/scope';
import type { BranchEntry, StageState } from '../stage-state';
import type { State } from '../state';

export function branchOf(run: string): string {
  return `pawl/${run}`;
}

export function branchAct({ branch, progress }: State): ActOf<'branch'> | undefined {
  const tip = progress.branch;
  // Files come first, since in a worktree the branch is what they are compared with.
  if (!branch || progress.restore || branch.at === (tip?.position ?? 0)) return undefined;
  return { type: 'branch', stage: null, tip };
}

/** The commit for a stage that has passed. It has all that changed since the last one, so that none is left out. */
export function commitFor(state: State, node: StageState): Result<Commit | undefined> {
  const { workspace, branch } = state.progress;
  const from = lastCommitted(branch) ?? state.moments.get(0)?.tree;
  const to = workspace.tree;
  const wrote =
    workspace.holders.get(node) === 'write' && (node.attempt?.merge === 'done' || node.base !== to);
  if (state.plan.checkpoint.files !== 'commit' || !wrote || !from || !to || from === to)
    return { ok: true, value: undefined };
  const { message, name } = node.stage;
  const text = renderText(message ?? [name ? `${node.path}: ${name}` : node.path], gateScope(state, node));
  return text.ok ? { ok: true, value: { message: text.value, from, to } } : text;
}

function lastCommitted(entry: BranchEntry | null): string | undefined {
  return entry && 'to' in entry ? entry.to : undefined;
}
