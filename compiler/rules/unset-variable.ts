import type { Draft } from '../emit/draft';
import type { Span } from '../files/source';
import type { Fix, Report } from '../reporting/report';
import { closestMatch } from '../reporting/suggest';
import { quote } from '../reporting/wording';
import { commandsOf, dialectOf, scriptInList, variablesOf, type WrittenCommand } from '../shell/commands';
import { scan } from '../shell/scan';
import { columnOf, editText, indent, lineEndingOf } from '../yaml/edit';
import { locate } from '../yaml/locate';
import { child, entry, type Scalar, scalars } from '../yaml/tree';

type Place = Exclude<WrittenCommand['role'], 'hook'> | 'start' | 'stop' | 'waiting' | 'setup';

const IN_STAGE: Place[] = ['work', 'probe', 'check', 'tests'];
const EVERYWHERE: Place[] = [...IN_STAGE, 'start', 'stop', 'waiting', 'setup'];

/** Where the runtime sets each variable, or passes it on, and how a message says so. */
const SET_IN = new Map(
  (
    [
      ['RUN_ID RUN_DIR STORE CONTAINER_ENGINE', EVERYWHERE, ''],
      ['ATTEMPT OUTPUT FEEDBACK ARTIFACTS IDEMPOTENCY_KEY', IN_STAGE, "for a stage's work and checks"],
      ['STAGE', [...IN_STAGE, 'stop', 'waiting'], 'in a stage, and for the "stop" and "waiting" hooks'],
      ['CALLER', ['work'], "for a stage's work"],
      ['REPORT', ['tests'], 'for the "run" under "tests"'],
      ['STATUS', ['stop'], 'for the "stop" hook'],
      ['MESSAGE', ['stop', 'waiting'], 'for the "stop" and "waiting" hooks'],
      ['REQUEST REQUEST_KIND', ['waiting'], 'for the "waiting" hook'],
    ] satisfies [string, Place[], string][]
  ).flatMap(([names, places, where]) =>
    names
      .split(' ')
      .map((name): [string, { places: Place[]; where: string }] => [`PAWL_${name}`, { places, where }]),
  ),
);

/** A read in a shell, PowerShell, Node, Python or Ruby. */
const READ = /(?:(?<!\\)\$\{?(?:env:)?|process\.env\.|(?:env|environ|ENV)\[["'])(PAWL_\w+)/dg;

/** A variable that is not set reads as empty text, so `> "$PAWL_REPORT"` in a plain check writes nowhere. */
export function unsetVariable(draft: Draft): void {
  for (const written of commandsOf(draft)) {
    const script = written.node.kind === 'scalar' ? written.node : scriptInList(written.node);
    const words = script ? [script] : scalars(written.node);
    for (const node of words.filter(({ text }) => text.includes('PAWL_'))) {
      const isShell = script && (script !== written.node || dialectOf(written.shell));
      for (const at of readsIn(node.text, Boolean(isShell))) {
        // A lone word such as "--out=$PAWL_REPORT" is no script for another program.
        if (!script && /^[\w=./-]*\$\{?$/.test(node.text.slice(0, at.start)) && !/\s/.test(node.text))
          reportUnexpanded(node, at, draft.report);
        else check(node, at, written, draft);
      }
    }
  }
}

/** The names that a script reads, less those that it sets, tests, or has a fallback for. */
function readsIn(text: string, isShell: boolean): Span[] {
  const regions = isShell ? scan(text).regions : [];
  return Array.from(text.matchAll(READ)).flatMap(({ 0: read, 1: name = '', indices }) => {
    const [start, end] = indices?.[1] ?? [0, 0];
    const quoting = regions.find((each) => each.start <= start && end <= each.end)?.quoting;
    if (quoting === 'inert' || (quoting === 'single' && read.startsWith('$'))) return [];
    const guard = SET_IN.has(name) ? `|\\$\\{${name}:?[-+=]|-[nz] "?\\$\\{?${name}\\b` : '';
    return new RegExp(`(?<![\\w$\\{])${name}=${guard}`).test(text) ? [] : [{ start, end }];
  });
}

function reportUnexpanded(node: Scalar, at: Span, report: Report): void {
  const message = `No shell reads a command that is a list, so $${node.text.slice(at.start, at.end)} is not expanded. Write the command as text.`;
  report.add('unset-variable', locate(report.source, node, at), message);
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
