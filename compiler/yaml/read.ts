// Reads a file's YAML into a tree, and reports what is wrong with its syntax or size.
import type { ParsedNode } from 'yaml';
import { MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY_NODES } from '../files/limits';
import { blankOut, type Source, type Span } from '../files/source';
import { readIgnores } from '../reporting/ignores';
import { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { TreeBuilder } from './build-tree';
import { outdent, tabsToSpaces } from './edit';
import { scriptKeyAbove } from './folds';
import { type Parsed, type ParseError, parse } from './parse';
import { findUnquoted } from './quoting';
import { head, type Node } from './tree';

interface Result {
  root: Node | undefined;
  /** False when the tree is only the parser's guess, fit for an outline but not for checks. */
  valid: boolean;
}

/** One error can hide the next from the parser, so blanking values out may take a few rounds. */
const ROUNDS = 3;

/** `mend` may rearrange a document that has no syntax error, before it becomes a tree. */
export function readYaml(report: Report, mend: (root: ParsedNode, report: Report) => void): Result {
  const { source } = report;
  const reported = new Set<number>();
  // The library does not end a line at a lone carriage return, as YAML and editors do.
  let text = source.text.replace(/\r(?!\n)/g, '\n');
  let parsed = parse(text);
  if (reportTabs(parsed.errors, report)) return bestEffortTree(parsed, report);
  for (let round = 0; round < ROUNDS; round++) {
    const values = reportUnquoted(parsed.errors, reported, report);
    if (values.length === 0) break;
    // With those values blanked out, the rest can be checked.
    text = blankOut(text, values);
    parsed = parse(text);
  }
  const [error] = parsed.errors;
  if (error) {
    reportSyntaxError(error, report);
    return bestEffortTree(parsed, report);
  }
  if (!parsed.document?.contents) {
    const example = 'stages: [{ id: test, run: npm test }]';
    report.add(
      'empty-file',
      { start: 0, end: 0 },
      `This file is empty. A pipeline needs at least one stage: ${example}`,
    );
    return { root: undefined, valid: false };
  }
  report.ignores = readIgnores(source, parsed.layout.comments, parsed.layout.multilineValues);
  mend(parsed.document.contents, report);
  const builder = new TreeBuilder(report, reported);
  const root = builder.build(parsed.document.contents);
  if (root.weight > MAX_NODES) builder.refuse(head(root), TOO_MANY_NODES);
  else if (root.height > MAX_DEPTH) builder.refuse(head(root), TOO_DEEP);
  return builder.overLimit ? { root: undefined, valid: false } : { root, valid: true };
}

function bestEffortTree({ document }: Parsed, { source }: Report): Result {
  const root = document?.contents
    ? new TreeBuilder(new Report(source), new Set()).build(document.contents)
    : undefined;
  return { root, valid: false };
}

/** A file indented with tabs is one mistake, however many lines it has. */
function reportTabs(errors: ParseError[], report: Report): boolean {
  const tabs = errors.filter(({ code }) => code === 'TAB_AS_INDENT');
  const [tab] = tabs;
  if (!tab) return false;
  const line = report.source.lineAt(tab.start);
  const start = line.start + Math.max(0, report.source.slice(line).indexOf('\t'));
  report.add(
    'tab-indent',
    { start, end: start + 1 },
    'YAML cannot be indented with tabs. Indent with spaces, here and below.',
    tabsToSpaces(report.source, tabs),
  );
  return true;
}

/** Reports values that need quotes, unless an error of another kind comes first and may be the cause. */
function reportUnquoted(errors: ParseError[], reported: Set<number>, report: Report): Span[] {
  const values: Span[] = [];
  let examined = -1;
  for (const error of errors) {
    if (error.start <= examined) continue;
    examined = report.source.lineAt(error.start).end;
    const found = ['DEPTH', 'ODD_SPACE'].includes(error.code)
      ? undefined
      : findUnquoted(report.source, error);
    if (!found || reported.has(found.value.start)) {
      if (values.length === 0) break;
      continue;
    }
    report.add('needs-quotes', found.at, found.message, found.fix);
    reported.add(found.value.start);
    values.push(found.value);
  }
  return values;
}

// Words the parser's errors for people.

const MISALIGNED =
  'This line is not indented like its neighbours. Line it up with the other keys or items of its block.';

const MESSAGES: Record<string, string> = {
  MULTIPLE_DOCS:
    'A second YAML document starts here, but a file holds one pipeline. Remove the "---", or move the rest to another file.',
  OPEN_QUOTE: 'This quote is never closed. Add the closing quote, and indent any further lines of the text.',
  OPEN_BRACKET:
    'This bracket is never closed. Add the closing bracket, and indent any further lines inside it.',
  ODD_SPACE:
    'This has a no-break or wide space, which YAML takes for a letter. Replace each with a plain space, here and below.',
  FENCE:
    'This is the fence of a Markdown code block, and no part of the YAML. Remove it, above and below the pipeline.',
  TAG: 'YAML reads text that starts with "!" as a tag, and pipelines have none. Put the text in quotes.',
};

/** Reports an error after which the rest of the file cannot be trusted. */
function reportSyntaxError(error: ParseError, report: Report): void {
  const { source } = report;
  if (error.code === 'DEPTH') {
    report.add('limit', error, TOO_DEEP);
    return;
  }
  const key = error.code.endsWith('_IMPLICIT_KEY') ? overIndentedKey(source, error) : undefined;
  if (key) {
    const name = quote(source.slice(key));
    const fix = 'Line it up with the key that it belongs beside, or put the whole text in quotes.';
    const column = source.slice(source.lineAt(error.start)).search(/[^ -]/);
    // A line such as "Note: …" may continue the sentence above, so only a word that could be a key gets a fix.
    const moved = /^[a-z-]+$/.test(source.slice(key)) ? outdent(source, key, column) : undefined;
    report.add(
      'misplaced-key',
      key,
      `${name} is indented under a key that already has a value. ${fix}`,
      moved,
    );
    return;
  }
  const line = source.lineAt(error.start);
  const script = scriptKeyAbove(source, line);
  if (script) {
    const message =
      'This line is in a script that has no "|". Write "|" after its key, and each command on a line below.';
    const fix = {
      title: 'Keep the lines apart',
      edits: [{ start: script.end, end: script.end, text: ' |' }],
    };
    report.add('yaml-syntax', line, message, script.alone ? fix : undefined);
    return;
  }
  const at = { start: error.start, end: Math.min(line.end, Math.max(error.end, error.start + 1)) };
  report.add('yaml-syntax', source.slice(at).trim() ? at : line, explain(error, source.slice(line)));
}

function explain({ code, message }: ParseError, line: string): string {
  if (
    /same column|without - indicator|Unexpected (?:seq-item-ind|scalar)/.test(message) &&
    /^\s*(?:- |[\w-]+:)/.test(line)
  ) {
    return MISALIGNED;
  }
  if (/^Implicit (?:map )?keys/.test(message) && !/:(?:\s|$)/.test(line)) {
    return `${quote(line.trim())} is not a key with a value. Write "key: value", with a space after the colon.`;
  }
  return MESSAGES[code] ?? `This is not valid YAML. ${message.replace(/\p{Cc}+/gu, ' ').slice(0, 200)}.`;
}

/** In `run: make` with `gate:` indented below it, YAML reads "make gate" as one key. */
function overIndentedKey(source: Source, error: ParseError): Span | undefined {
  const first = source.lineAt(error.start);
  if (!/: +$/.test(source.slice({ start: first.start, end: error.start }))) return undefined;
  const below = /^\s+([^\n:]+):(?:\s|$)/.exec(source.text.slice(first.end, first.end + 1000));
  if (!below?.[1]) return undefined;
  const start = first.end + below[0].indexOf(below[1]);
  return { start, end: start + below[1].length };
}
