import { rmSync } from 'node:fs';
import { compareChecks } from '../../../runtime/checks/compare';
import { folder } from '../../support/scratch';
import { open } from '../git/support';

/**
 * Makes the edits in turn, in which null deletes, and compares. `between` and `after` are a person's.
 * In the result, each tree is given as the files in which it differs from the present one.
 */
export async function compared({
  start = {},
  earlier,
  between,
  own,
  after,
  run,
  cwd = '.',
  paths = [],
  alone = [],
}) {
  const dir = folder(start);
  const files = await open(dir.dir);
  let tree = await files.snapshot();
  async function edit(edits) {
    if (!edits) return [];
    for (const [path, text] of Object.entries(edits)) {
      if (text === null) rmSync(dir.path(path), { recursive: true });
      else dir.write({ [path]: text });
    }
    const from = tree;
    tree = await files.snapshot();
    return [{ from, to: tree }];
  }
  const spans = { earlier: await edit(earlier) };
  await edit(between);
  spans.own = await edit(own);
  await edit(after);
  const command = Array.isArray(run) ? { argv: run } : { script: run, shell: null };
  const commands = run ? [{ criteria: ['c'], invocation: { command, env: {}, cwd } }] : [];
  const request = { tree, ...spans, paths, commands };
  const result = await compareChecks(files, request, (path) => alone.includes(path));

  async function differing(other) {
    const changes = await files.changes(tree, other);
    const texts = await files.readTexts(changes.map(({ path }) => `${other}:${path}`));
    return Object.fromEntries(changes.map(({ path }, at) => [path, texts[at] ?? null]));
  }
  return {
    ...result,
    files,
    request,
    trees: result,
    changes: result.changes.map(({ kind, path }) => `${kind} ${path}`),
    putBack: await differing(result.putBack),
    forJudge: await differing(result.forJudge),
    withoutNewTests: await Promise.all(result.withoutNewTests.map(differing)),
    startingCode: result.startingCode && (await differing(result.startingCode)),
  };
}
