// A project's own tests, as the pipelines that Pawl writes check them.
import type { Document, Scalar, YAMLMap } from 'yaml';
import { type ProjectTests, type Spec, short } from './spec';

export const ISOLATION_COMMENT = 'Prepares a fresh worktree, which has no ignored files.';

/** It serves a clean recheck of the tests, and the run's own worktree. */
export function isolationOf({ tests, branching }: Pick<Spec, 'tests' | 'branching'>): object | undefined {
  const clean = tests?.clean ?? branching;
  if (!clean || 'obstacle' in clean || (!clean.setup && clean.copy.length === 0)) return undefined;
  return { copy: clean.copy.length > 0 ? clean.copy : undefined, setup: clean.setup ?? undefined };
}

/** The criterion that the tests pass. A stage with no work can have no baseline, and so asks for the `plain` one. */
export function testsCriterion(document: Document, tests: ProjectTests, plain = false): YAMLMap {
  const { run, runner, skipsIn, clean } = tests;
  const reported = runner && !plain;
  const node = document.createNode({
    id: 'tests',
    require: 'The project shall pass its tests.',
    ...(reported ? { tests: { ...runner, baseline: skipsIn === null ? undefined : true } } : { run }),
    recheck: 'obstacle' in clean ? undefined : 'clean',
  }) as YAMLMap;
  if (reported && skipsIn !== null)
    commentOn(
      node.get('tests') as YAMLMap,
      'baseline',
      `${short(skipsIn)} skips a test, which would fail this criterion. This tolerates the tests that were\n` +
        'skipped or failing before the work, and gives a caution for the failing ones. With no skips, remove it.',
    );
  if ('obstacle' in clean)
    node.comment = comment(
      '"recheck: clean" would also run the tests in a fresh worktree, where no ignored file can help them.\n' +
        `It is left out, as ${short(clean.obstacle, 120)}.`,
    );
  else
    commentOn(
      node,
      'recheck',
      'Runs them again at the end, in a fresh worktree, where no ignored file can help them.',
    );
  return node;
}

export function commentOn(map: YAMLMap, key: string, text: string): void {
  for (const pair of (map as YAMLMap<Scalar>).items)
    if (pair.key.value === key) pair.key.commentBefore = comment(text);
}

/** A spec's words, or a file's name, must not pass for a comment that silences a warning. */
export function comment(text: string): string | null {
  return text ? text.replaceAll('pawl-ignore', 'pawl ignore').replace(/^/gm, ' ') : null;
}
