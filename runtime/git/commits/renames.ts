// Where a person has moved a stage's files to, before it passed. A commit would otherwise have only their removal.
import { listSome } from '../../../compiler/reporting/wording';
import type { Commit } from '../../core/event-fields';
import { splitFields } from '../plumbing/paths';
import { type Git, runGit } from '../plumbing/run-git';

/** The new paths of the `missing` files, which the stage wrote and its last checkpoint lacks. */
export async function renamedTo(
  checkpoints: Git,
  { spans = [], to }: Commit,
  missing: string[],
  warn: (message: string) => void,
): Promise<string[]> {
  const left = new Set(missing);
  const [targets, others] = [new Set<string>(), new Set<string>()];
  for (const span of spans.toReversed()) {
    if (left.size === 0) break;
    const args = ['diff-tree', '-r', '-z', '--name-status', '--find-renames', '-l0', span.to, to, '--'];
    const fields = splitFields(await runGit(checkpoints, args)).values();
    for (const status of fields) {
      const path: string = fields.next().value ?? '';
      const target = status.startsWith('R') ? fields.next().value : undefined;
      if (target && left.delete(path)) targets.add(target);
      else if (status === 'A') others.add(path);
    }
  }
  const unknown = [...others].filter((path) => !targets.has(path));
  // Git cannot see a rename in a file that was also rewritten.
  if (left.size > 0 && unknown.length > 0)
    warn(
      `wrote ${listSome([...left])}, which went before it passed. If that was a rename, to ${listSome(unknown)}, commit the new name yourself.`,
    );
  return [...targets];
}
