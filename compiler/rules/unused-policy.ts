import type { Draft } from '../emit/draft';
import { quote, quoteAll } from '../reporting/wording';
import { scalar } from '../yaml/tree';

const FOR_RUNNING_ALONE = [
  {
    code: 'unused-setup',
    keys: ['root', 'hooks', 'env-file'],
    fix: "Its stages run in this pipeline's workspace, between this pipeline's hooks: set up here what they need.",
  },
  {
    code: 'unused-policy',
    keys: ['checkpoint', 'isolation', 'budget', 'worktree'],
    fix: "Here its stages follow this pipeline's.",
  },
] as const;

/** A file that is used runs in its caller's workspace, under its caller's policy. */
export function unusedPolicy({ stages, report }: Draft): void {
  for (const { node, declaration } of stages) {
    const [path, used] = [scalar(node, 'uses'), declaration.used?.shaped];
    if (!path || !used) continue;
    for (const { code, keys, fix } of FOR_RUNNING_ALONE) {
      const found = keys.filter((key) => used.entries.has(key));
      if (found.length === 0) continue;
      const verb = found.length > 1 ? 'apply' : 'applies';
      report.add(
        code,
        path,
        `${quoteAll(found, 'and')} in ${quote(path.text)} ${verb} only when that file is run alone. ${fix}`,
      );
    }
  }
}
