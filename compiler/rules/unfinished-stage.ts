import { finishedBefore } from '../emit/declare';
import type { Declaration, Draft } from '../emit/draft';
import type { Fix, Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { lineEndingOf } from '../yaml/edit';
import { entry, scalars } from '../yaml/tree';

/** An expression may read only stages that its stage, or an enclosing group, waits for. */
export function unfinishedStage({ stages, references, report: own }: Draft): void {
  const named = references.filter(({ from, output }) => from && output === false);
  if (named.length === 0) return;
  const finished = finishedBefore(
    stages.map(({ declaration }) => declaration),
    new Set(named.map(({ to }) => to)),
  );
  for (const { from, to, report, at } of named) {
    let beside = from;
    while (beside && beside.list !== to.list) beside = beside.list.owner;
    // With no sibling of the target on the way up, a group is reading its own stages, which have finished.
    if (!beside || (beside !== to && finished(to, beside))) continue;
    // A fix can edit only its own file, so an expression in a prompt file gets none.
    const fix = report === own && to.node.start < beside.node.start ? addNeed(beside, to, report) : undefined;
    report.add('unfinished-stage', at(), explain(to, beside, beside !== from), fix);
  }
}

function addNeed({ node }: Declaration, { id }: Declaration, { source }: Report): Fix | undefined {
  const needs = entry(node, 'needs');
  if (!id || !needs || needs.key.start < node.start || needs.value.start < needs.key.end) return undefined;
  const { start, end } = needs.value;
  const names = [...scalars(needs.value), id].map(({ text }) => text);
  // A list gets one more item instead of being rewritten, which keeps its comments.
  const lead = source.slice({ start: source.lineAt(start).start, end: start });
  const last = needs.value.kind === 'list' ? needs.value.items.at(-1) : undefined;
  let edit = { start, end, text: `[${names.join(', ')}]` };
  if (source.text[start] === '-')
    edit = { start, end: start, text: `- ${id.text}${lineEndingOf(source)}${lead}` };
  else if (last && last.start > start) edit = { start: last.end, end: last.end, text: `, ${id.text}` };
  return { title: `Add ${quote(id.text)} to "needs"`, edits: [edit] };
}

function explain(to: Declaration, beside: Declaration, nested: boolean): string {
  const id = quote(to.id?.text ?? '');
  if (beside === to) {
    return nested
      ? `${id} is a group around this stage, so it has not finished. Name one of its stages by that stage's own id.`
      : `${id} is this stage, which has not finished. In "expect" and "approve", read its outputs as outputs.NAME.`;
  }
  const group = quote(beside.id?.text ?? '');
  const fix =
    to.node.start > beside.node.start ? `Move it above ${nested ? group : 'this one'}, or add` : 'Add';
  return `The stage ${id} may not have finished when this one starts. ${fix} it to ${nested ? `the "needs" of ${group}` : '"needs"'}.`;
}
