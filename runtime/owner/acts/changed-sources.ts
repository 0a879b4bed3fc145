// Finds work that changes the pipeline's own sources. The change stays, since it may be a person's, with a caution.

import { posix } from 'node:path';
import { isProcess, kindOf } from '../../../compiler/kinds';
import type { Plan, Requirements } from '../../../compiler/plan';
import { filesOf, mayHaveBeenIn, pathsOf } from '../../../compiler/specs/refs';
import { walkStages } from '../../../compiler/stage-walk';
import { changedSourcesCaution } from '../../core/changed-sources';
import { protectOf } from '../../core/chosen';
import type { Tree } from '../../core/event-fields';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { protectedBy } from '../../git/plumbing/globs';
import { cautionText } from '../../summary';
import type { Recorder } from '../recorder';

/** Whether a source may have been written since the work began. It spares most stages a call of git. */
export type SourcesTouched = () => boolean;

const writtenPaths = new WeakMap<Plan, string[]>();

/** The stages' requirements files whose paths hold no expression. */
function requirementsFiles(plan: Plan): string[] {
  const paths =
    writtenPaths.get(plan) ??
    [...walkStages(plan.stages)].flatMap(({ stage: { requirements } }) =>
      pathsOf(requirements).flatMap((path) =>
        path.every((part) => typeof part === 'string') ? posix.normalize(path.join('')) : [],
      ),
    );
  writtenPaths.set(plan, paths);
  return paths;
}

function sourcesOf({ location, plan, progress }: State): string[] {
  return [...new Set([...location.sources, ...requirementsFiles(plan), ...progress.requirementsFiles])];
}

export function watchSources(state: State, node: StageState, files: Checkpoints | null): SourcesTouched {
  // An earlier part of this attempt may have written one.
  if (!files || node.attempt?.base !== node.directory.tree) return () => true;
  const times = (): string =>
    sourcesOf(state)
      .map((path) => files.stat(path).changedAt)
      .join();
  const before = times();
  return () => times() !== before;
}

/** `tree` is the files that the stage's work left. */
export async function noteChangedSources(
  recorder: Recorder,
  node: StageState,
  files: Checkpoints | null,
  tree: Tree,
  touched?: SourcesTouched,
): Promise<void> {
  const base = node.attempt?.base;
  if (!files || !base || !tree || base === tree || touched?.() === false) return;
  await note(recorder, node, files, { from: base, to: tree }, sourcesOf(recorder.state));
}

/** For requirements files whose paths are known only now: looks for earlier work that has changed or deleted one. */
export async function noteEarlierChanges(
  recorder: Recorder,
  files: Checkpoints | null,
  tree: Tree,
  requirements: Requirements,
): Promise<void> {
  const { state } = recorder;
  const first = state.checkpoints[0]?.tree;
  const unwatched = filesOf(requirements).filter((path) => !sourcesOf(state).includes(path));
  if (!files || !first || !tree || first === tree) return;
  if (unwatched.length === 0 && !requirements.folders?.length) return;
  const paths = (await files.changes(first, tree))
    .filter(({ path, kind }) =>
      kind === 'deleted' ? mayHaveBeenIn(requirements, path) : kind !== 'added' && unwatched.includes(path),
    )
    .map(({ path }) => path);
  if (paths.length === 0) return;
  for (const node of [...state.progress.byPath.values()]) {
    const [from, to] = [node.base, node.attempt?.treeAfterWork];
    if (from && to && from !== to && isProcess(kindOf(node.stage)))
      await note(recorder, node, files, { from, to }, paths);
  }
}

async function note(
  recorder: Recorder,
  node: StageState,
  files: Checkpoints,
  { from, to }: { from: string; to: string },
  sources: string[],
): Promise<void> {
  const stage = node.path;
  if (node.stage.guard.mode === 'off') return;
  const { location, checkpoints, progress } = recorder.state;
  const known = progress.changedSources.get(stage) ?? [];
  const isPutBack = protectedBy(protectOf(node));
  const changes = (await files.changes(from, to)).filter(
    ({ path }) => sources.includes(path) && !known.includes(path) && !isPutBack(path),
  );
  if (changes.length === 0) return;
  const earlier = await files.changes(checkpoints[0]?.tree ?? from, from);
  const paths = changes.flatMap((change) => {
    const { kind } = earlier.find(({ path }) => path === change.path) ?? change;
    // A requirements file that the run first wrote is its work, and no check of it.
    return kind !== 'added' || location.sources.includes(change.path) ? change.path : [];
  });
  if (paths.length === 0) return;
  recorder.record({ type: 'sources-changed', stage, paths });
  recorder.notice('warning', cautionText(changedSourcesCaution(stage, paths)));
}
