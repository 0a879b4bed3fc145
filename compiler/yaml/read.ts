// Reads a file's YAML into a tree, and reports what is wrong with its syntax or size.
import { MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY_NODES } from '../files/limits';
import { blankOut, type Span } from '../files/source';
import { readIgnores } from '../reporting/ignores';
import { Report } from '../reporting/report';
import { TreeBuilder } from './build-tree';
import { tabsToSpaces } from './indent';
import { type Parsed, type ParseError, parse } from './parse';
import { findUnquoted } from './quoting';
import { findExceededLimit } from './size-check';
import { reportSyntaxError } from './syntax-errors';
import { head, type Node } from './tree';

interface Result {
  root: Node | undefined;
  /** False when the tree is only the parser's guess, fit for an outline but not for checks. */
  valid: boolean;
}

/** One error can hide the next from the parser, so blanking values out may take a few rounds. */
const ROUNDS = 3;

/** A shorter text is parsed in a second or two whatever it holds, so it needs no size check first. */
const LONG_TEXT = 256 * 1024;

export function readYaml(report: Report): Result {
  const { source } = report;
  const reported = new Set<number>();
  // The library does not end a line at a lone carriage return, as YAML and editors do.
  let text = source.text.replace(/\r(?!\n)/g, '\n');
  const exceeded = text.length > LONG_TEXT ? findExceededLimit(text) : undefined;
  if (exceeded) {
    report.add('limit', { start: exceeded.start, end: exceeded.start + 1 }, exceeded.message);
    return { root: undefined, valid: false };
  }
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
