import type { Draft } from '../draft';
import type { Report } from '../report';
import { child, items, scalar, soundKey } from '../yaml/tree';

const FIX =
  'needs file checkpoints, but "checkpoint.files" is "none". Set that to "snapshot", or remove this.';

export function needsCheckpoints({ node, plan, stages }: Draft, report: Report): void {
  if (plan.checkpoint.files !== 'none') return;
  for (const holder of [child(node, 'defaults'), ...stages.map((stage) => stage.node)]) {
    const protect = soundKey(holder, 'protect');
    if (protect && items(child(holder, 'protect')).length > 0)
      report.add('needs-checkpoints', protect, `"protect" ${FIX}`);
    const files = scalar(child(holder, 'retry'), 'files');
    if (files?.text === 'restore') report.add('needs-checkpoints', files, `"files: restore" ${FIX}`);
  }
}
