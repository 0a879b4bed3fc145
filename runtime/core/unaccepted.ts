// The work whose changes to the checks nothing has accepted. The accepted checks are the present files with that
// work undone, so a person's edits, which are no stage's work, are accepted as they are made.

import { isOrIsInside } from './directory-locks';
import type { Span, Tree } from './event-fields';
import { worktreeOf } from './stage-queries';
import type { Directory, StageSpan, StageState } from './stage-state';

/** What the stage's guard must look at: the work of earlier stages, and then its own. */
export function unacceptedWork({ directory, path }: StageState): { earlier: Span[]; own: Span[] } {
  const spans = unacceptedIn(directory);
  const firstOwn = spans.findIndex(({ stage }) => isOrIsInside(stage, path));
  const split = firstOwn === -1 ? spans.length : firstOwn;
  return { earlier: joined(spans.slice(0, split)), own: joined(spans.slice(split)) };
}

function unacceptedIn({ unaccepted, author, tree }: Directory): StageSpan[] {
  if (!author || !tree || author.acceptedAt === tree) return unaccepted;
  return [...unaccepted, { stage: author.stage, from: author.acceptedAt, to: tree }];
}

/** Spans that follow one another with nothing between become one. */
export function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const { from, to } of spans) {
    const last = result.at(-1);
    if (last?.to === from) last.to = to;
    else result.push({ from, to });
  }
  return result.filter(({ from, to }) => from !== to);
}

/** Makes the directory's present checks the accepted ones. */
export function acceptChecks(directory: Directory): void {
  directory.unaccepted = [];
  skipTo(directory, directory.tree);
}

/**
 * No gate shows whether a change to instruction files is sound, so accepting the checks leaves that open. It is kept
 * as no stage's work.
 */
export function keepInstructionsOpen({ attempt, stage }: StageState, directory: Directory): void {
  const { forJudge, tree } = attempt?.guard.comparison ?? {};
  if (forJudge && tree && forJudge !== tree && stage.guard.mode !== 'warn')
    directory.unaccepted.push({ stage: '', from: forJudge, to: tree });
}

/** What has changed since the present writer's checks were last accepted is not its work. */
export function skipTo({ author }: Directory, tree: Tree): void {
  if (author && tree) author.acceptedAt = tree;
}

/** For a stage that has passed and let go of its lock. */
export function settleWork(node: StageState): void {
  const { directory, outerDirectory, stage, path } = node;
  const acceptsAll = movesChecksOn(node);
  if (acceptsAll) acceptChecks(directory);
  const worktree = worktreeOf(node);
  const inherited = new Set(worktree?.inherited);
  const left = new Set(worktree ? unacceptedIn(directory) : []);
  // An isolated stage's work is in the outer directory as one merge.
  const acceptsOwn =
    stage.guard.mode === 'off' || (worktree !== null && [...left].every((span) => inherited.has(span)));
  if (acceptsOwn || worktree)
    outerDirectory.unaccepted = outerDirectory.unaccepted.filter((span) =>
      isOrIsInside(span.stage, path) ? !acceptsOwn : left.has(span) || !inherited.has(span),
    );
  if (acceptsAll) keepInstructionsOpen(node, outerDirectory);
}

/**
 * A stage that only checks does not move them on, unless it has warned of them. Otherwise a stage that lints would
 * accept a weakened test before the stage that tests had seen it.
 */
function movesChecksOn({ stage, attempt }: StageState): boolean {
  const { guard, gate, work, workspace } = stage;
  if (guard.mode === 'off' || !attempt?.guard.comparison) return false;
  if (guard.mode === 'warn') return true;
  return (
    work !== null && workspace !== 'read' && gate.some((each) => 'command' in each.evidence && !each.advisory)
  );
}
