import type { Draft } from '../emit/draft';
import type { Span } from '../files/source';
import type { Fix, Report } from '../reporting/report';
import { closestMatch } from '../reporting/suggest';
import { quote } from '../reporting/wording';
import { commandsOf, dialectOf, scriptInList, variablesOf, type WrittenCommand } from '../shell/commands';
import { type Place, readsIn, SET_IN } from '../shell/pawl-variables';
import { columnOf, editText, indent, lineEndingOf, removeEntry } from '../yaml/edit';
import { locate } from '../yaml/locate';
import { child, entry, type Node, type Scalar, scalar, scalars } from '../yaml/tree';

/** A variable that is not set reads as empty text, so `> "$PAWL_REPORT"` in a plain check writes nowhere. */
export function unsetVariable(draft: Draft): void {
  checkPaths(draft);
  for (const written of commandsOf(draft)) {
    const script = written.node.kind === 'scalar' ? written.node : scriptInList(written.node);
    if (script) checkOutputFile(script, written, draft.report);
    const words = script ? [script] : scalars(written.node);
    for (const node of words.filter(({ text }) => text.includes('PAWL_'))) {
      const isShell = script && (script !== written.node || dialectOf(written.shell));
      for (const at of readsIn(node.text, Boolean(isShell))) {
        // A lone word such as "--out=$PAWL_REPORT" is no script for another program.
        if (!script && /^[\w=./-]*\$\{?$/.test(node.text.slice(0, at.start)) && !/\s/.test(node.text))
          reportUnexpanded(node, at, 'a command that is a list', 'Write the command as text.', draft.report);
        else check(node, at, written, draft);
      }
    }
  }
}

/** Outputs that go to GitHub's file, or to one named PAWL_OUTPUT, never arrive, and their defaults hide that. */
function checkOutputFile(script: Scalar, { role, stage }: WrittenCommand, report: Report): void {
  if (role !== 'work' || !child(stage?.node, 'outputs') || /\$\{?PAWL_OUTPUT/.test(script.text)) return;
  const write = /^[^#\n]*> *"?(PAWL_OUTPUT\b|\$GITHUB_OUTPUT\b|\$\{GITHUB_OUTPUT\})/dgm;
  const edits = Array.from(script.text.matchAll(write), ({ indices }) => {
    const [start, end] = indices?.[1] ?? [0, 0];
    return { start, end, text: '$PAWL_OUTPUT' };
  });
  const [at] = edits;
  if (!at) return;
  report.add(
    'unset-variable',
    locate(report.source, script, at),
    `Pawl does not read ${script.text.slice(at.start, at.end)}, so the stage gets no outputs. Write them to $PAWL_OUTPUT.`,
    { title: 'Change to "$PAWL_OUTPUT"', edits: editText(report.source, script, edits) },
  );
}

function checkPaths({ stages, report }: Draft): void {
  for (const { node: stage, criteria } of stages) {
    const cwd = scalar(stage, 'cwd');
    const [at] = cwd ? readsIn(cwd.text, false) : [];
    if (cwd && at) reportUnexpanded(cwd, at, '"cwd"', 'Go there with "cd" in the script.', report);
    for (const { node } of criteria) checkReportPath(child(node, 'tests'), report);
  }
}

function checkReportPath(tests: Node | undefined, report: Report): void {
  const written = entry(tests, 'report');
  if (tests?.kind !== 'mapping' || written?.value.kind !== 'scalar') return;
  const [at] = readsIn(written.value.text, false);
  if (!at) return;
  const isDefault = /^\$\{?PAWL_REPORT\}?$/.test(written.value.text);
  const edit = isDefault ? removeEntry(report.source, tests, written) : undefined;
  const advice = 'Write the report to $PAWL_REPORT, where Pawl looks if there is no "report".';
  reportUnexpanded(
    written.value,
    at,
    '"report"',
    advice,
    report,
    edit && { title: 'Remove "report"', edits: [edit] },
  );
}

function reportUnexpanded(
  node: Scalar,
  at: Span,
  what: string,
  advice: string,
  report: Report,
  fix?: Fix,
): void {
  const message = `No shell reads ${what}, so $${node.text.slice(at.start, at.end)} is not expanded. ${advice}`;
  report.add('unset-variable', locate(report.source, node, at), message, fix);
}

function check(node: Scalar, at: Span, written: WrittenCommand, draft: Draft): void {
  const { report } = draft;
  const name = node.text.slice(at.start, at.end);
  const [place, known] = [placeOf(written, draft), SET_IN.get(name)];
  if (known?.places.includes(place) || name.startsWith('PAWL_TREE_') || variablesOf(written, draft).has(name))
    return;
  const add = (message: string, fix?: Fix): void =>
    report.add('unset-variable', locate(report.source, node, at), message, fix);
  if (known) {
    const fix = name === 'PAWL_REPORT' && place === 'check' ? underTests(written, report) : undefined;
    add(`Pawl sets $${name} only ${known.where}, so here it is empty. ${advise(name, place)}`, fix);
    return;
  }
  const here = [...SET_IN]
    .filter(([, { places }]) => places.includes(place))
    .map(([each]) => each.slice('PAWL_'.length));
  const meant = closestMatch(name.slice('PAWL_'.length), here);
  if (meant) {
    const text = `PAWL_${meant}`;
    const edits = editText(report.source, node, [{ ...at, text }]);
    add(`Pawl sets no $${name}, so it is empty. Did you mean $${text}?`, {
      title: `Change to ${quote(text)}`,
      edits,
    });
  } else if (!draft.used && !child(draft.node, 'env-file'))
    add(
      `Pawl neither sets $${name} nor passes it on, so it is empty. Set it under "env", or use another name.`,
    );
}

function advise(name: string, place: Place): string {
  if (name !== 'PAWL_REPORT') return 'Move the command there, or do without the variable.';
  return place === 'check'
    ? 'To have the report judged, put this "run" under "tests".'
    : 'To have the report judged, run the tests in the gate, under "tests".';
}

function placeOf({ role, node }: WrittenCommand, { node: pipeline }: Draft): Place {
  if (role !== 'hook') return role;
  const hooks = child(pipeline, 'hooks');
  return (['stop', 'waiting', 'start'] as const).find((hook) => child(hooks, hook) === node) ?? 'setup';
}

function underTests({ node, stage }: WrittenCommand, { source }: Report): Fix | undefined {
  const criterion = stage?.criteria.find((each) => child(each.node, 'run') === node)?.node;
  const key = entry(criterion, 'run')?.key;
  if (!criterion || !key || key.start < criterion.start || node.start < key.end || child(criterion, 'tests'))
    return undefined;
  const insert = (start: number, text: string): Fix['edits'] => [{ start, end: start, text }];
  const edits =
    source.text[criterion.start] === '{'
      ? [...insert(key.start, 'tests: { '), ...insert(node.end, ' }')]
      : [
          ...insert(key.start, `tests:${lineEndingOf(source)}${' '.repeat(columnOf(source, key.start) + 2)}`),
          ...indent(source, { start: key.end, end: node.end }, 2),
        ];
  return { title: 'Move it under "tests"', edits };
}
