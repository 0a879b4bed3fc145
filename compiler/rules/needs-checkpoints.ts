import type { Draft } from '../emit/draft';
import { writtenMode } from '../emit/guard';
import { wantsWorktree } from '../emit/policy';
import { child, items, scalar, scalars, validKey } from '../yaml/tree';

const FIX =
  'needs file checkpoints, but "checkpoint.files" is "none". Set that to "snapshot", or remove this.';

export function needsCheckpoints({ node, policy, stages, used, report }: Draft): void {
  if (policy.files !== 'none') return;
  const fix = used ? FIX.replace('"none"', '"none" in the pipeline that uses this file') : FIX;
  const isolation = validKey(node, 'isolation');
  if (isolation && !used) report.add('needs-checkpoints', isolation, `"isolation" ${fix}`);
  const worktree = validKey(node, 'worktree');
  if (worktree && !used && wantsWorktree(node))
    report.add('needs-checkpoints', worktree, `"worktree" ${fix}`);
  const checkpoint = used ? undefined : child(node, 'checkpoint');
  for (const name of ['include', 'exclude']) {
    const key = validKey(checkpoint, name);
    if (key && scalars(child(checkpoint, name)).length > 0)
      report.add('needs-checkpoints', key, `"${name}" ${fix}`);
  }
  const byDefault = writtenMode(child(child(node, 'defaults'), 'guard'));
  const guards = [
    { holder: child(node, 'defaults'), mode: byDefault },
    ...stages.map(({ node: holder, stage }) => ({ holder, mode: stage.guard.mode })),
  ];
  for (const { holder, mode } of guards) {
    const guard = validKey(holder, 'guard');
    if (guard && mode !== 'off') report.add('needs-checkpoints', guard, `"guard" ${fix}`);
    const protect = validKey(holder, 'protect');
    if (protect && items(child(holder, 'protect')).length > 0)
      report.add('needs-checkpoints', protect, `"protect" ${fix}`);
    const ticks = validKey(holder, 'ticks');
    if (ticks) report.add('needs-checkpoints', ticks, `"ticks" ${fix}`);
    const files = scalar(child(holder, 'retry'), 'files');
    if (files?.text === 'restore') report.add('needs-checkpoints', files, `"files: restore" ${fix}`);
    for (const recheck of items(child(holder, 'gate')).map((criterion) => scalar(criterion, 'recheck')))
      if (recheck?.text === 'clean') report.add('needs-checkpoints', recheck, `"recheck: clean" ${fix}`);
    const queue = validKey(holder, 'runs-on');
    if (queue) report.add('needs-checkpoints', queue, `"runs-on" ${fix}`);
    const workspace = scalar(holder, 'workspace');
    if (workspace?.text === 'isolated')
      report.add('needs-checkpoints', workspace, `"workspace: isolated" ${fix}`);
  }
}
