// Compares a tree's checks with the accepted ones, and builds the trees that the guard checks.

import type { ComparisonRequest } from '../core/actions';
import type { Comparison } from '../core/comparison';
import type { Checkpoints } from '../git/checkpoints/checkpoints';
import type { Change } from '../summary';
import { TreeBuilder } from './build-trees';
import { type ChangedFile, changedFiles, contextOf, isReadForChecks } from './changed-files';
import { acceptedMoment, asAt, forJudge, isChanged, isNewTest, isWrittenByStage, putBack } from './check';
import { reachOf } from './commands';
import { historiesOf, MOMENTS } from './history';
import { keepNewProjects, missingEvidence } from './nothing-accepted';
import { StoredFiles } from './stored-files';
import { maySuppress, suppressionsIn } from './suppressions';

/** It touches no file in the workspace, and starts no command but git. */
export async function compareChecks(
  files: Checkpoints,
  request: ComparisonRequest,
  leftAlone: (path: string) => boolean,
): Promise<Comparison> {
  const { tree } = request;
  const histories = await historiesOf(files, request);
  for (const path of histories.keys()) if (leftAlone(path)) histories.delete(path);
  const stored = new StoredFiles(files, tree, histories);
  const sources = [...histories.keys()].filter(maySuppress);
  // Asked for now, so that one git process reads these along with the commands' scripts.
  for (const path of new Set([...sources, ...[...histories.keys()].filter(isReadForChecks)]))
    for (const moment of MOMENTS) stored.text(path, moment);
  const commands = await stored.withTexts(() =>
    request.commands.map(({ criteria, invocation }) => ({ criteria, reach: reachOf(invocation, stored) })),
  );

  const reaches = commands.map(({ reach }) => reach);
  const context = await contextOf(stored, request.paths, reaches);
  const changed = await stored.withTexts(() => changedFiles(context));
  await keepNewProjects(changed, stored);
  const checks = changed.flatMap((file) => file.checks);

  const ownEvidence: Comparison['ownEvidence'] = [];
  for (const { criteria, reach } of commands) {
    const missing = await missingEvidence(reach, checks, stored);
    if (missing) ownEvidence.push(...criteria.map((criterion) => ({ criterion, missing })));
  }

  const trees = new TreeBuilder(files, tree, changed, context);
  const withAccepted = await trees.build(putBack);
  // With nothing put back, no new test can fail for want of it.
  const withoutNewTests =
    withAccepted !== tree && checks.some(isNewTest)
      ? [await trees.build(asAt('accepted')), await trees.build(asAt('found'))]
      : [];
  return {
    tree,
    changes: changed.flatMap(changeOf),
    putBack: withAccepted,
    withoutNewTests: [...new Set(withoutNewTests)].filter((other) => other !== tree),
    forJudge: await trees.build(forJudge),
    startingCode: checks.some(isWrittenByStage) ? await trees.build(() => 'present', 'found') : null,
    ownEvidence,
    runTests: commands.flatMap(({ criteria, reach }) => (reach.runsTests ? criteria : [])),
    suppressions: suppressionsIn(sources, stored),
  };
}

function changeOf({ path, versions, checks }: ChangedFile): Change[] {
  const check = checks.find(isChanged);
  if (!check) return [];
  return [
    { path, kind: !versions.present ? 'deleted' : versions[acceptedMoment(check)] ? 'modified' : 'added' },
  ];
}
