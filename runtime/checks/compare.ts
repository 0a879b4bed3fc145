// Compares a tree's checks with the accepted ones, and builds the trees that the guard checks.

import type { Comparison, ComparisonRequest } from '../core/comparison';
import type { Checkpoints } from '../git/checkpoints';
import { protectedBy } from '../git/globs';
import type { Version } from '../git/versions';
import {
  acceptedMoment,
  asAt,
  type Check,
  type Choice,
  forJudge,
  isChanged,
  isNewTest,
  isWrittenByStage,
  putBack,
} from './check';
import { kindOf } from './classify';
import { historiesOf, isSameVersion } from './history';

/** It touches no file in the workspace, and starts no command but git. */
export async function compareChecks(
  files: Checkpoints,
  request: ComparisonRequest,
  leftAlone: (path: string) => boolean,
): Promise<Comparison> {
  const { tree, paths } = request;
  const histories = await historiesOf(files, request);
  const isAdded = protectedBy(paths);
  const isKept = protectedBy(['**', ...paths]);
  const checks: Check[] = [];
  const code = new Map<string, Version | undefined>();
  const name = (version?: Version): string | undefined => version && `${version.mode} ${version.object}`;
  for (const [path, { accepted, found, present }] of histories) {
    if (leftAlone(path)) continue;
    const kind = isKept(path) ? (kindOf(path) ?? (isAdded(path) ? 'fixture' : undefined)) : undefined;
    if (kind)
      checks.push({ path, kind, accepted: name(accepted), found: name(found), present: name(present) });
    else if (!isSameVersion(found, present)) code.set(path, found);
  }
  const build = (choose: Choice): Promise<string> =>
    files.withVersions(
      tree,
      new Map(
        checks
          .filter((check) => check[choose(check)] !== check.present)
          .map((check) => [check.path, histories.get(check.path)?.[choose(check)]]),
      ),
    );
  const back = await build(putBack);
  const others =
    back !== tree && checks.some(isNewTest)
      ? [await build(asAt('accepted')), await build(asAt('found'))]
      : [];
  return {
    tree,
    changes: checks.filter(isChanged).map((check) => ({
      path: check.path,
      kind: !check.present ? 'deleted' : check[acceptedMoment(check)] ? 'modified' : 'added',
    })),
    putBack: back,
    withoutNewTests: [...new Set(others)].filter((other) => other !== back && other !== tree),
    forJudge: await build(forJudge),
    startingCode: checks.some(isWrittenByStage) ? await files.withVersions(tree, code) : null,
    ownEvidence: [],
    runTests: [],
    suppressions: [],
  };
}
