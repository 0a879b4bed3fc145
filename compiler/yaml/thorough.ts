// Reads any YAML, through the library, and explains what is wrong with it.

import { MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY_NODES } from '../files/limits';
import type { Span } from '../files/source';
import { readIgnores } from '../reporting/ignores';
import { Report } from '../reporting/report';
import { TreeBuilder } from './build';
import { census } from './census';
import { reportFault } from './faults';
import { withSpaces } from './indent';
import { type Parsed, parse, type SyntaxFault } from './parse';
import { findUnquoted } from './quoting';
import { head, type Node } from './tree';

export interface Read {
  root: Node | undefined;
  /** False when the tree is only the parser's guess, fit for an outline but not for checks. */
  sound: boolean;
}

/** One fault can hide the next from the parser, so blanking values out may take a few rounds. */
const ROUNDS = 3;

/** A shorter text is soon parsed, whatever it holds. */
const LONG_TEXT = 128 * 1024;

export function readThoroughly(report: Report): Read {
  const { source } = report;
  const spoiled = new Set<number>();
  // The library does not end a line at a lone carriage return, as YAML and editors do.
  let text = source.text.replace(/\r(?!\n)/g, '\n');
  const excess = text.length > LONG_TEXT ? census(text) : undefined;
  if (excess) {
    report.add('limit', { start: excess.start, end: excess.start + 1 }, excess.message);
    return { root: undefined, sound: false };
  }
  let parsed = parse(text);
  if (reportTabs(parsed.faults, report)) return guess(parsed, report);
  for (let round = 0; round < ROUNDS; round++) {
    const values = reportUnquoted(parsed.faults, spoiled, report);
    if (values.length === 0) break;
    text = blankOut(text, values);
    parsed = parse(text);
  }
  const [fault] = parsed.faults;
  if (fault) {
    reportFault(fault, report);
    return guess(parsed, report);
  }
  if (!parsed.document?.contents) {
    const example = 'stages: [{ id: test, run: npm test }]';
    report.add(
      'empty-file',
      { start: 0, end: 0 },
      `This file is empty. A pipeline needs at least one stage: ${example}`,
    );
    return { root: undefined, sound: false };
  }
  report.ignores = readIgnores(source, parsed.layout.comments, parsed.layout.longValues);
  const builder = new TreeBuilder(report, spoiled);
  const root = builder.build(parsed.document.contents);
  if (root.weight > MAX_NODES) builder.refuse(head(root), TOO_MANY_NODES);
  else if (root.height > MAX_DEPTH) builder.refuse(head(root), TOO_DEEP);
  return builder.overLimit ? { root: undefined, sound: false } : { root, sound: true };
}

function guess({ document }: Parsed, { source }: Report): Read {
  const root = document?.contents
    ? new TreeBuilder(new Report(source), new Set()).build(document.contents)
    : undefined;
  return { root, sound: false };
}

/** A file indented with tabs is one mistake, however many lines it has. */
function reportTabs(faults: SyntaxFault[], report: Report): boolean {
  const tabs = faults.filter(({ code }) => code === 'TAB_AS_INDENT');
  const [tab] = tabs;
  if (!tab) return false;
  const line = report.source.lineAt(tab.start);
  const start = line.start + Math.max(0, report.source.slice(line).indexOf('\t'));
  report.add(
    'tab-indent',
    { start, end: start + 1 },
    'YAML cannot be indented with tabs. Indent with spaces, here and below.',
    withSpaces(report.source, tabs),
  );
  return true;
}

/** Reports values that need quotes, unless a fault of another kind comes first and may be the cause. */
function reportUnquoted(faults: SyntaxFault[], spoiled: Set<number>, report: Report): Span[] {
  const values: Span[] = [];
  let examined = -1;
  for (const fault of faults) {
    if (fault.start <= examined) continue;
    examined = report.source.lineAt(fault.start).end;
    const found = ['DEPTH', 'ODD_SPACE'].includes(fault.code)
      ? undefined
      : findUnquoted(report.source, fault);
    if (!found || spoiled.has(found.value.start)) {
      if (values.length === 0) break;
      continue;
    }
    report.add('needs-quotes', found.at, found.message, found.fix);
    spoiled.add(found.value.start);
    values.push(found.value);
  }
  return values;
}

/** Replaces values with harmless text of the same length, so that the rest can be checked. */
function blankOut(text: string, values: Span[]): string {
  let result = '';
  for (const { start, end } of values) result += text.slice(result.length, start) + 'x'.repeat(end - start);
  return result + text.slice(result.length);
}
