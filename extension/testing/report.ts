// Verdicts as test results. Messages are plain strings, which VS Code never reads as Markdown.
import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { type Decider, deciderOf } from '../../compiler/kinds';
import type { Result as RunResult } from '../../server/protocol';
import { EXCLUDED } from '../files';

/** Of a run, or of a check by itself. */
export type Result = Omit<RunResult, 'sign'>;

/** The most failures shown for one criterion's instances and refs. */
const MOST = 20;

const LEFT: Partial<Record<Decider, string>> = {
  agent: 'A model judges it, and only in a run.',
  person: 'A person approves it, and only in a run.',
};

export function isFailure({ verdict }: Result): boolean {
  return verdict === 'failed' || verdict === 'error';
}

/** Such as "1 passed, 1 left for a run". */
export function tally(results: Result[]): string {
  const counts = Object.entries({
    passed: results.filter(({ verdict }) => verdict === 'passed'),
    failed: results.filter((result) => isFailure(result) && !result.advisory),
    'advisory not met': results.filter((result) => isFailure(result) && result.advisory),
    'left for a run': results.filter(({ verdict }) => verdict === 'pending'),
  });
  return counts.flatMap(([what, { length }]) => (length > 0 ? `${length} ${what}` : [])).join(', ');
}

/** What the icons of tests cannot say of a criterion. */
export function noteOn(results: Result[]): string {
  const kinds = new Set(results.flatMap(({ cautions = [] }) => cautions.map(({ kind }) => kind)));
  if (results.some(({ changedSince }) => changedSince)) return 'Changed since';
  if (results.some(({ undecided }) => undecided)) return 'Rests on changed checks';
  if (results.some(isFailure)) return results.some(({ advisory }) => advisory) ? 'Advisory, not met' : '';
  if (kinds.size > 0) return `Caution: ${[...kinds].join(', ')}`;
  return results.some(({ stale }) => stale) ? 'On older files' : '';
}

/** A criterion passes only if each of its instances and refs did. `folder` is where paths in the output start. */
export async function report(
  run: vscode.TestRun,
  item: vscode.TestItem,
  results: Result[],
  folder: string,
): Promise<void> {
  const failures = results.filter(isFailure).slice(0, MOST);
  const pending = results.find(({ verdict }) => verdict === 'pending');
  if (failures.length > 0 && failures.every(({ advisory }) => advisory)) {
    // It blocks nothing, so it must not fail its gate here either.
    print(run, item, `! ${item.label}\n${failures.map(describe).join('\n')}`);
    run.skipped(item);
  } else if (failures.length > 0) {
    const messages = (await Promise.all(failures.map((each) => explain(each, item, folder)))).flat();
    print(run, item, `✗ ${item.label}\n${failures.map(describe).join('\n')}`);
    if (failures.some(({ verdict }) => verdict === 'failed')) run.failed(item, messages);
    else run.errored(item, messages);
  } else if (pending || results.length === 0) {
    skip(run, item, pending?.evidence, pending?.message);
  } else {
    const cautions = results
      .flatMap((result) => result.cautions ?? [])
      .slice(0, MOST)
      .map(({ kind, message }) => `\n  Caution (${kind}): ${message}`);
    print(run, item, `${cautions.length > 0 ? '!' : '✓'} ${item.label}${cautions.join('')}`);
    run.passed(item);
  }
}

export function skip(
  run: vscode.TestRun,
  item: vscode.TestItem,
  evidence?: Result['evidence'] | null,
  reason?: string | null,
): void {
  print(
    run,
    item,
    `– ${item.label}\n  Skipped. ${reason ?? (evidence && LEFT[deciderOf(evidence)]) ?? 'It was not checked.'}`,
  );
  run.skipped(item);
}

/** Marks a criterion as errored because its gate could not be checked at all. */
export function refuse(run: vscode.TestRun, item: vscode.TestItem, reason: string): void {
  print(run, item, `! ${item.label}\n  ${reason}`);
  run.errored(item, messageAt(placeOf(item), reason));
}

export function headline({ stage, ref, advisory, by, message }: Result): string {
  const about = [
    advisory && 'Advisory',
    stage.includes('[') && stage,
    ref?.id,
    by !== null && `Rejected by ${by}`,
  ];
  return [...about, message ?? 'It failed.'].filter(Boolean).join(': ');
}

function describe(result: Result): string {
  return stripVTControlCharacters([headline(result), result.output?.trimEnd()].filter(Boolean).join('\n\n'));
}

async function explain(result: Result, item: vscode.TestItem, folder: string): Promise<vscode.TestMessage[]> {
  const named = mentions(stripVTControlCharacters(result.output ?? ''), result.evidence === 'tests');
  const places = await Promise.all(named.map((mention) => locate(mention, folder)));
  return [
    messageAt(placeOf(item), describe(result)),
    ...named.flatMap(({ text }, index) => (places[index] ? [messageAt(places[index], text)] : [])),
  ];
}

function placeOf({ uri, range }: vscode.TestItem): vscode.Location | undefined {
  return uri && range && new vscode.Location(uri, range);
}

function messageAt(location: vscode.Location | undefined, text: string): vscode.TestMessage {
  return Object.assign(new vscode.TestMessage(text), { location });
}

/** Writes to the test output without control characters, since that panel is a terminal. */
function print(run: vscode.TestRun, item: vscode.TestItem, text: string): void {
  const lines = text.split('\n').map((line) => line.replace(/(?!\t)\p{Cc}/gu, ''));
  run.appendOutput(`${lines.join('\r\n')}\r\n`, undefined, item);
}

// The places in the user's files that a failed check's output names.

interface Mention {
  path: string;
  /** From 1. */
  line: number;
  text: string;
}

const MOST_MENTIONS = 10;
const LONGEST_LINE = 500;
/** How Pawl heads each failed test: `name (path:line)`. */
const TEST = / \(([^()]+):(\d+)\)$/;
/** How compilers and linters begin a finding: `path:line` or `path(line,column)`. */
const FINDING = /^((?:[A-Za-z]:)?[^\s:(]+)[:(](\d+)[:,)]/;

function mentions(output: string, ofTests: boolean): Mention[] {
  return output
    .split(ofTests ? '\n\n' : '\n')
    .flatMap((text) => {
      const [first = ''] = text.split('\n', 1);
      const [, path, line] = (ofTests ? TEST : FINDING).exec(first.slice(0, LONGEST_LINE)) ?? [];
      if (!path) return [];
      // The message is moved up to the first line, the only one that the editor shows inline.
      return { path, line: Number(line), text: ofTests ? text.replace(/ \([^()\n]+\)\n +/, ': ') : text };
    })
    .slice(0, MOST_MENTIONS);
}

/** Resolves a path from `folder`, or else to the only file that ends in it: the check may have run elsewhere. */
async function locate({ path, line }: Mention, folder: string): Promise<vscode.Location | undefined> {
  const position = new vscode.Position(Math.max(0, line - 1), 0);
  if (isFile(resolve(folder, path)))
    return new vscode.Location(vscode.Uri.file(resolve(folder, path)), position);
  if (isAbsolute(path) || !/\.[A-Za-z]+$/.test(path)) return undefined;
  const start = vscode.Uri.file(folder);
  const pattern = new vscode.RelativePattern(
    vscode.workspace.getWorkspaceFolder(start) ?? start,
    `**/${path.replaceAll('\\', '/')}`,
  );
  const [only, other] = await vscode.workspace.findFiles(pattern, EXCLUDED, 2).then(
    (found) => found,
    () => [],
  );
  return only && !other ? new vscode.Location(only, position) : undefined;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
