import type { Draft } from '../emit/draft';
import { quote } from '../reporting/wording';
import { scalar } from '../yaml/tree';

/** Refuses a writing stage in a `workspace: read` group, since other stages run beside that group. */
export function writerAmongReaders({ stages, report }: Draft): void {
  for (const { node, readOnly } of stages) {
    const workspace = scalar(node, 'workspace');
    if (!readOnly || !workspace || workspace.text === 'read') continue;
    const message = `${quote(workspace.text)} changes files, but this stage is inside a group with "workspace: read". Remove one of the two.`;
    report.add('conflicting-keys', workspace, message);
  }
}
