import type { Draft } from '../emit/draft';
import { quote } from '../reporting/wording';
import { analyseCommand } from '../shell/analyse';
import { commandsOf } from '../shell/commands';
import { addEntry } from '../yaml/edit';
import { entry, isIncomplete } from '../yaml/tree';

/** Warns of work that acts outside the workspace with no `effect`, as a resume would repeat it unasked. */
export function undeclaredEffect(draft: Draft): void {
  const { report } = draft;
  for (const written of commandsOf(draft)) {
    const stage = written.role === 'work' ? written.stage?.node : undefined;
    if (!stage || stage.entries.has('effect') || isIncomplete(stage)) continue;
    const facts = analyseCommand(written, report.source);
    const found = facts?.effect;
    if (!facts || !found) continue;
    const line = `effect: ${facts.sendsKey ? 'idempotent' : found.effect}`;
    const key = entry(stage, 'run')?.key;
    // No fix where "effect: once" would conflict with "retry": the user must choose between them.
    const clashes = line === 'effect: once' && stage.entries.has('retry');
    const edit = key && !clashes ? addEntry(report.source, stage, key, [line]) : undefined;
    report.add(
      'undeclared-effect',
      facts.place(found),
      `${quote(found.name)} acts outside the workspace, and a resume or a retry would run it again unasked. Add "effect: once", or "effect: idempotent" if it is safe to repeat. If it changes nothing there, write "effect: none".`,
      edit && { title: `Add ${quote(line)}`, edits: [edit] },
    );
  }
}
