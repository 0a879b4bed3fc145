import type { Draft } from '../emit/draft';
import { isAlwaysTrue } from '../expressions/constant';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { analyseCommand } from '../shell/analyse';
import { commandsOf } from '../shell/commands';
import { scalar } from '../yaml/tree';

/** Warns of checks that always pass. `tests` is exempt, since its report decides and not its exit code. */
export function cannotFail(draft: Draft, report: Report): void {
  for (const written of commandsOf(draft)) {
    const facts = written.role === 'check' ? analyseCommand(written, report.source) : undefined;
    const found = facts?.success;
    if (!facts || !found) continue;
    const message = found.hides
      ? 'This hides any failure before it, so the check passes whatever the work did. Remove it. For a check that must not block, write "advisory: true".'
      : 'This check exits 0 whatever the work did, so it proves nothing. Run a command that fails when the criterion does not hold.';
    report.add('cannot-fail', facts.place(found), message);
  }
  if (report.failed) return;
  for (const { node, criterion } of draft.stages.flatMap(({ criteria }) => criteria)) {
    const [written, { evidence }] = [scalar(node, 'expect'), criterion];
    if (!written || evidence.kind !== 'expect' || !isAlwaysTrue(evidence.expression)) continue;
    const message = `${quote(written.text.trim())} is always true, so it proves nothing. Test something that the work gives, such as outputs.NAME.`;
    report.add('cannot-fail', written, message);
  }
}
