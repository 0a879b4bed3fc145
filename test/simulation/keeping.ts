// Checks that files, and the branch, hold the work that has passed and no other.
import type { RunSummary } from '../../runtime/summary';
import type { FakeCommit } from './branch';
import { type Contents, changesBetween, isReport } from './files';
import type { Instant } from './history';
import type { Oracle } from './oracle';
import { ancestorsOf, isInside, ownerOf } from './paths';
import { SET_UP } from './worktrees';

/** The first file of a stage, or of one inside it, that differs and that no person has touched. */
export function changeIn({ edits }: Oracle, stage: string, a: Contents, b: Contents): string | undefined {
  const counts = (path: string) => isInside(path, stage) && !edits.touched.has(path);
  for (const path in a) if (a[path] !== b[path] && counts(path)) return path;
  for (const path in b) if (!(path in a) && counts(path)) return path;
  return undefined;
}

/** `place` is an isolated stage, or empty for the workspace. */
export function checkKept(
  oracle: Oracle,
  place: string,
  files: Contents,
  promise: 'kept' | 'branch' | 'whole',
): void {
  const { stages } = oracle.history.last;
  for (const stage in stages) {
    const { status, left } = stages[stage];
    if (status !== 'passed' || oracle.definitions.outerOf(stage) !== place) continue;
    if (ancestorsOf(stage).some((group) => ['ending', 'failed'].includes(stages[group].status))) continue;
    // What a failed attempt left in a group is committed only with the next stage that changes something.
    if (promise === 'branch' && !changedFiles(oracle, { stage, ...stages[stage] })) continue;
    const lost = changeIn(oracle, stage, left, files);
    if (lost) oracle.fail(promise, `${lost} is not as ${stage} left it`);
  }
  oracle.require(place || !(SET_UP in files), 'isolation', 'what set-up wrote was merged');
}

export function checkBranch(oracle: Oracle, log: FakeCommit[]): void {
  const passes = oracle.history.last.passes.filter(({ stage }) => !oracle.definitions.outerOf(stage));
  let next = 0;
  for (const pass of passes) {
    if (log[next]?.stage === pass.stage && log[next].time === pass.time) next++;
    // What a stage wrote before it failed the run may have gone into another's commit.
    else if (
      changedFiles(oracle, pass) &&
      changeIn(oracle, pass.stage, log[next - 1]?.files ?? {}, pass.left)
    )
      oracle.fail('branch', `${pass.stage} has no commit`);
  }
  oracle.require(next === log.length, 'branch', `it has a stray commit for ${log[next]?.stage}`);
  checkKept(oracle, '', log.at(-1)?.files ?? {}, 'branch');
}

/** Work adds a mark to a file with each commit, so a branch that moves with the files has a commit for each mark. */
export function checkWorksCommits(oracle: Oracle, log: FakeCommit[]): void {
  const files = oracle.worktrees.of('').now;
  for (const stage of new Set([
    ...Object.keys(oracle.history.last.stages),
    ...log.map(({ stage }) => stage),
  ])) {
    const path = `${stage}/commits`;
    const [marks, made] = [files[path]?.length ?? 0, log.filter((commit) => commit.stage === stage).length];
    const agrees = marks === made || oracle.edits.touched.has(path);
    oracle.require(
      agrees,
      'branch',
      `it has ${made} commits by the work of ${stage}, for ${marks} in the files`,
    );
  }
}

function changedFiles(oracle: Oracle, pass: { stage: string; found: Contents; left?: Contents }) {
  const { definitions } = oracle;
  const { stage, found, left } = pass;
  return (!definitions.nests(stage) || definitions.isIsolated(stage)) && changeIn(oracle, stage, found, left);
}

/** A rewind has returned. */
export function checkRewind(oracle: Oracle, target: Instant, { stages }: RunSummary): void {
  for (const { id, status, attempts } of stages) {
    const was = target.stages[id];
    const agrees =
      (status === 'passed') === (was?.status === 'passed') &&
      (attempts === (was?.attempts ?? 0) || (!was && attempts === target.night?.owed[id]?.attempts));
    oracle.require(agrees, 'rewind', `${id} is ${status} after ${attempts} attempts`);
  }
  for (const path in target.stages) {
    const shown = target.stages[path].status !== 'passed' || stages.some(({ id }) => id === path);
    oracle.require(shown, 'rewind', `${path} is gone`);
  }
  if (!oracle.hasFiles) return;
  const settled = settledAt(oracle, target);
  const change = changesBetween(target.files, oracle.worktrees.of('').now).find(
    // Such an edit is not the stage's work, so a rewind may keep it.
    ({ path }) => settled(path) && !(target.edited && oracle.edits.touched.has(path)),
  );
  oracle.require(!change, 'rewind', `${change?.path} was ${change?.kind}`);
}

/** Which files a checkpoint must have as they were. Those that another stage was busy with are as last saved. */
function settledAt({ definitions }: Oracle, { event, stages }: Instant): (file: string) => boolean {
  const stage = 'stage' in event ? event.stage : undefined;
  const saves = ['run-started', 'attempt-started', 'checkpoint-taken', 'stage-finished', 'restore-started'];
  if (!stage && saves.includes(event.type)) return () => true;
  if (stage && saves.includes(event.type) && !definitions.placeOf(stage)) {
    const { work, workspace } = definitions.at(stage);
    const ran = event.type !== 'stage-finished' || event.status === 'passed';
    if (work?.kind === 'run' && workspace === 'write' && ran) return () => true;
  }
  const busy = Object.keys(stages).filter((path) => {
    const { status } = stages[path];
    return (
      status === 'ending' ||
      (status === 'running' && (!definitions.nests(path) || definitions.isIsolated(path)))
    );
  });
  return (file) =>
    ownerOf(file) !== '' &&
    !busy.some((path) => isInside(file, path)) &&
    !(isReport(file) && stages[ownerOf(file)]?.status === 'running');
}
