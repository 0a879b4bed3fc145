// The guard's part in a recheck: a later stage with no gate may have weakened the very checks that are run again.

import { listSome } from '../../../compiler/reporting/wording';
import { compareChecks } from '../../checks/compare';
import type { ActOf } from '../../core/actions';
import type { Comparison } from '../../core/comparison';
import type { Checked, Runner } from '../../runner/runner';

type Findings = Checked['findings'];

/** Runs the step's command with the checks of that tree. Undefined if it was stopped. */
export type CheckWith = (tree: string) => Promise<Findings | undefined>;

export interface UnguardedChanges {
  comparison: Comparison;
  /** Whether a pass that rests on them is looked for. Otherwise every pass has a caution. */
  enforced: boolean;
}

export async function unguardedChanges(
  { unguarded }: ActOf<'recheck'>,
  { files, excludedFromRestore }: Runner,
): Promise<UnguardedChanges | undefined> {
  if (!unguarded || !files) return undefined;
  const comparison = await compareChecks(files, unguarded.request, (path) => excludedFromRestore.has(path));
  return comparison.putBack === comparison.tree ? undefined : { comparison, enforced: unguarded.enforced };
}

/** Fails the passes that rest on those changes. Nobody is asked, since the stage that made them is over. */
export async function guardFindings(
  findings: Findings,
  { comparison, enforced }: UnguardedChanges,
  checkWith: CheckWith,
): Promise<Findings | undefined> {
  const { changes, putBack, withoutNewTests } = comparison;
  const paths = listSome(changes.map(({ path }) => path));
  if (!findings.some(([, { verdict }]) => verdict === 'passed')) return findings;
  if (!enforced) {
    const caution = {
      kind: 'checks-changed',
      message: `It passed again after later work had changed checks: ${paths}.`,
    } as const;
    return findings.map(([name, finding]) => [
      name,
      { ...finding, cautions: [...(finding.cautions ?? []), caution] },
    ]);
  }
  let failures = await failuresOn([putBack], checkWith);
  if (failures?.size && withoutNewTests.some((tree) => tree !== putBack))
    failures = await failuresOn(withoutNewTests, checkWith);
  if (!failures) return undefined;
  const message =
    `It passes only with checks that later work changed, and that no guard has accepted: ${paths}. ` +
    'If that work calls for it, give its stage the tests as a gate or "guard: off". To go on now, turn this "recheck" off.';
  return findings.map(([name, finding]) => {
    const failure = finding.verdict === 'passed' ? failures.get(name) : undefined;
    return [name, failure ? { verdict: 'failed', message, output: failure.output } : finding];
  });
}

async function failuresOn(
  trees: string[],
  checkWith: CheckWith,
): Promise<Map<string, Findings[number][1]> | undefined> {
  const failures: Findings = [];
  for (const tree of trees) {
    const findings = await checkWith(tree);
    if (!findings) return undefined;
    failures.push(...findings.filter(([, { verdict }]) => verdict !== 'passed'));
  }
  return new Map(failures);
}
