// Makes a commit in the store's repository that carries trees and files to a remote.

import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import type { ObjectStore } from '../plumbing/object-store';
import { runGit } from '../plumbing/run-git';

/**
 * A path is Pawl's own, of letters, digits and `._-/`. Something that changes from push to push should keep its path,
 * since git sends it as a delta only against what the parent has there.
 */
export type Carried = { path: string } & ({ tree: string } | { bytes: Buffer } | { removed: true });

/**
 * The commit has all that `parent` has, or with `afresh` nothing of it, and then `content`, which is read as it is
 * written. No two commits are the same, so a ref that is at one shows whose push it was.
 */
export async function makeCommit(
  objects: ObjectStore,
  parent: string | null,
  content: Iterable<Carried>,
  { afresh = false } = {},
): Promise<string> {
  function* commands(): Generator<Buffer | string> {
    const message = `Pawl ${randomUUID()}\n`;
    const committer = `Pawl <pawl@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
    yield `commit refs/carried\nmark :1\ncommitter ${committer}\ndata ${message.length}\n${message}`;
    if (parent) yield `from ${parent}\n${afresh ? 'deleteall\n' : ''}`;
    for (const item of content) {
      if (!/^[\w./-]+$/.test(item.path))
        throw new Error(`A commit cannot carry ${JSON.stringify(item.path)}`);
      if ('removed' in item) yield `D ${item.path}\n`;
      else if ('tree' in item) yield `M 040000 ${item.tree} ${item.path}\n`;
      else yield* [`M 100644 inline ${item.path}\ndata ${item.bytes.length}\n`, item.bytes, '\n'];
    }
    // A branch that is reset to nothing is never written.
    yield '\nget-mark :1\nreset refs/carried\n\ndone\n';
  }
  const input = Readable.from(commands(), { objectMode: false });
  const commit = await runGit(objects.git, ['fast-import', '--quiet', '--done'], input);
  await objects.sync();
  return commit.toString().trim();
}
