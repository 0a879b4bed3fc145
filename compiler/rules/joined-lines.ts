import type { Draft } from '../emit/draft';
import { hasExpression } from '../emit/text';
import type { Fix, Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { commandsOf, dialectOf, scriptInList } from '../shell/commands';
import { type LineEnd, lineEnd } from '../shell/line-ends';
import { columnOf } from '../yaml/edit';
import { asLiteral, type LineBreak, lineBreaksOf } from '../yaml/folds';
import { locate } from '../yaml/locate';
import { child, type Node, type Scalar } from '../yaml/tree';

/** Each line's end is judged by a scan of its command so far, so a longer command is taken to go on. */
const LONGEST_COMMAND = 4096;

const HARM: Partial<Record<LineEnd, string>> = {
  separate: 'so it becomes arguments of that command, and never runs',
  comment: 'so it becomes part of the comment there, and never runs',
  document: 'so the here-document has no text',
  backslash: 'so the "\\" there no longer continues a line, and puts a space into the next word',
};

interface Join extends LineBreak {
  kind: LineEnd;
  /** The text of the line after it. */
  line: string;
}

/** Without `|`, YAML joins a script's lines with spaces, so `echo start` over `npm test` runs no test and passes. */
export function joinedLines(draft: Draft): void {
  const { report, programs } = draft;
  const agents = programs.map((program) => ({ node: child(program, 'command'), shell: null }));
  for (const { node, shell } of [...commandsOf(draft), ...agents]) {
    const script = node?.kind === 'scalar' ? node : scriptInList(node);
    if (script) check(script, script !== node || dialectOf(shell) !== undefined, report);
  }
  for (const holder of [child(draft.node, 'defaults'), ...draft.stages.map(({ node }) => node)])
    checkGlobs([child(holder, 'protect'), child(child(holder, 'guard'), 'paths')], report);
  checkGlobs(
    ['include', 'exclude'].map((key) => child(child(draft.node, 'checkpoint'), key)),
    report,
  );
}

/** Globs on lines of their own, with no dashes, are one glob that matches nothing. */
function checkGlobs(values: (Node | undefined)[], report: Report): void {
  for (const glob of values) {
    if (glob?.kind !== 'scalar' || hasExpression(glob) || report.has('bad-glob', glob)) continue;
    if (lineBreaksOf(report.source, glob).length === 0) continue;
    const message = `YAML joins these lines into the one glob ${quote(glob.text)}. Start each with "- ".`;
    report.add('joined-lines', glob, message);
  }
}

function check(script: Scalar, isShell: boolean, report: Report): void {
  const joins = judge(script, isShell, report);
  const harmful = joins.find(({ folded, kind }) => folded && HARM[kind]);
  const found = harmful ?? (isWrapped(script, joins, report) ? undefined : joins.find(isUnclear));
  if (!found) return;
  const at = locate(report.source, script, { start: found.end, end: found.end + found.line.length });
  const joined = `YAML joins ${quote(found.line)} to the line above`;
  const fix = keepLines(script, joins, isShell, report);
  if (harmful)
    report.add(
      'joined-lines',
      at,
      `${joined}, ${HARM[found.kind]}. Start the script with "|" to keep its lines.`,
      fix,
    );
  else {
    const advice = 'Start the script with "|" to keep its lines, or with ">-" if they are one command.';
    report.add('unclear-lines', at, `${joined}, so it does not run by itself. ${advice}`, fix);
  }
}

function isUnclear({ folded, kind }: Join): boolean {
  return folded && (kind === 'unclear' || kind === 'operand');
}

function continues({ folded, kind }: Join): boolean {
  return folded && (kind === 'continued' || kind === 'operand');
}

/** Whether the author shows that they know of the joining: by `>-`, or by a line that makes sense only when joined. */
function isWrapped({ start }: Scalar, joins: Join[], { source }: Report): boolean {
  return source.text.startsWith('>-', start) || joins.some(({ kind }) => kind === 'continued');
}

function judge(script: Scalar, isShell: boolean, { source }: Report): Join[] {
  const { text } = script;
  const breaks = lineBreaksOf(source, script);
  const startsLine =
    source.slice({ start: source.lineAt(script.start).start, end: script.start }).trim() === '';
  // Where the present command starts, in the text and on its line. Beside its key, its column says nothing.
  let [from, column] = [
    0,
    startsLine ? columnOf(source, script.start) + Number(script.style !== 'plain') : Infinity,
  ];
  let document: string | undefined;
  return breaks.map((each, index) => {
    const before = text.slice(from, each.start);
    const line = text.slice(each.end, breaks[index + 1]?.start).trimEnd();
    let kind: LineEnd = 'unclear';
    if (document !== undefined) kind = 'document';
    else if (!isShell && /^(?:#|\/\/)/.test(before)) kind = 'comment';
    else if (!isShell)
      kind = /[,([{|+]$/.test(before) ? 'either' : /^[-|.)\]}]/.test(line) ? 'continued' : 'unclear';
    else kind = before.length > LONGEST_COMMAND ? 'continued' : lineEnd(before, line, each.column > column);
    if (kind === 'document') document ??= /<<-? ?['"]?(\w+)/.exec(before)?.[1];
    if (line === document) document = undefined;
    if (kind !== 'quoted' && kind !== 'backslash' && !continues({ ...each, kind, line }))
      [from, column] = [each.end, each.column];
    return { ...each, kind, line };
  });
}

/** There is no fix for a continued line of another language, since each has its own way to continue one. */
function keepLines(script: Scalar, joins: Join[], isShell: boolean, { source }: Report): Fix | undefined {
  if (!isShell && joins.some(continues)) return undefined;
  const kept = joins
    .filter(({ folded, kind }) => !folded || kind !== 'quoted')
    .map((join) => ({ ...join, lead: continues(join) ? ' \\' : '' }));
  return { title: 'Keep the lines apart', edits: asLiteral(source, script, kept) };
}
