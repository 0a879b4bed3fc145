// What a report's tests say about one criterion.

import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { listSome } from '../../../../compiler/reporting/wording';
import type { CheckedCriterion } from '../../../core/actions';
import type { Finding, TestList } from '../../../core/event-fields';
import { matches } from '../../../core/test-names';
import { MOST_TESTS } from '../../../summary';
import { tolerated } from './baseline';
import { nameOf, type Results, type Test } from './test-case';

const MOST_EXPLAINED = 10;
const DETAIL_LINES = 20;
const LONGEST_LINE = 400;

/** A file and a line, as stacks and assertion messages write them. */
const FILE_AND_LINE = /^(?:file:\/\/)?(.+\.[A-Za-z]{1,6}):(\d+)(?::\d+)?:?$/;
const THIRD_PARTY = /node_modules|site-packages|^node:|^internal\/|\/src\/(?:runtime|testing)\//;
const THIRD_PARTY_FRAME = /^\s*at .*(?:node_modules|node:|org\.junit\.|java\.base\/|org\.apache\.maven\.)/;

const NODE_WRAPPING = /^\s*(?:code: 'ERR_TEST_FAILURE'|failureType: '\w+'),$/;

interface VerdictContext {
  /** Where the command ran, and the end of its output. */
  folder: string;
  /** The working directory, which holds that folder. */
  directory?: string;
  tail: string;
  mask(text: string): string;
}

export function verdictOn(
  { tests: all, fault }: Results,
  { match, baseline }: Omit<CheckedCriterion, 'id'>,
  context: VerdictContext,
): Omit<Finding, 'tree'> {
  const { mask, tail } = context;
  const matched = selected(all, match);
  if (all.length === 0) return { verdict: 'failed', message: 'The report holds no test.', output: tail };
  if (matched.length === 0) {
    const message = `No test's name contains ${JSON.stringify(mask(match ?? ''))}. The report has ${names(all, 5, context)}.`;
    // A file of tests that did not load is reported under another name, or not at all.
    return { verdict: 'failed', message, output: explain(having('failed', all), context) ?? (fault && tail) };
  }

  const named = new Set(match === null ? [] : matched);
  const others = all.filter((test) => !named.has(test));
  const excused = baseline
    ? tolerated(others, baseline, (test) => portable(nameOf(test), context))
    : new Set<Test>();
  const counted = baseline ? all.filter((test) => !excused.has(test)) : matched;
  const outside = match === null || baseline ? fault : undefined;
  const tests = matched
    .filter((test) => !excused.has(test))
    .slice(0, MOST_TESTS)
    .map((test) => clean(nameOf(test), context));

  const sentences = [
    ...shortfalls(counted, context),
    counted.length === 0 &&
      'No test passed: all of them failed or were skipped, as they were before the work.',
    outside,
  ].filter(Boolean);
  if (sentences.length > 0) {
    const output = explain(having('failed', counted), context) ?? (outside && tail);
    return { verdict: 'failed', message: sentences.join(' '), output, tests };
  }
  const failing = having('failed', [...excused]);
  if (failing.length === 0) return { verdict: 'passed', tests };
  const subject =
    failing.length === 1 ? '1 test still fails, and' : `${failing.length} tests still fail, and`;
  const message = `${subject} did not pass before the work either: ${names(failing, MOST_TESTS, context)}.`;
  return { verdict: 'passed', tests, cautions: [{ kind: 'already-failing', message }] };
}

/** A sentence for each way in which some of these tests did not pass. */
function shortfalls(counted: Test[], context: VerdictContext): (string | false)[] {
  const [failed, skipped, unknown] = [
    having('failed', counted),
    having('skipped', counted),
    having('unknown', counted),
  ];
  const share = ({ length }: Test[]): string =>
    counted.length === 1 ? 'The test' : `${length} of ${counted.length} tests`;
  return [
    failed.length > 0 && `${share(failed)} failed: ${names(failed, 3, context)}.`,
    skipped.length > 0 &&
      `${share(skipped)} did not run, and a skipped test proves nothing: ${names(skipped, 3, context)}.`,
    unknown.length > 0 && `${unknown[0]?.message} That leaves in doubt ${names(unknown, 3, context)}.`,
  ];
}

function having(outcome: Test['outcome'], tests: Test[]): Test[] {
  return tests.filter((test) => test.outcome === outcome);
}

function names(tests: Test[], most: number, context: VerdictContext): string {
  return listSome(
    tests.map((test, index) => (index < most ? JSON.stringify(clean(nameOf(test), context)) : '')),
    most,
  );
}

export function selected(all: Test[], match: string | null): Test[] {
  return all.filter((test) => matches(nameOf(test), match));
}

/** A test in doubt is listed as the report shows it, so that no baseline excuses it when it does fail. */
export function listTests(all: Test[], context: VerdictContext): TestList {
  const list: TestList = { passed: [], failed: [], skipped: [] };
  for (const test of all)
    list[test.outcome === 'unknown' ? 'passed' : test.outcome].push(portable(nameOf(test), context));
  return list;
}

/** Each failure's name, place and message. */
function explain(failed: Test[], context: VerdictContext): string | undefined {
  // The report does not say why, but the command may have.
  if (failed.length > 0 && failed.every(({ message, detail, file }) => !message && !detail && !file))
    return context.tail;
  const parts = failed.slice(0, MOST_EXPLAINED).map((test) => {
    const detail = context
      .mask(test.detail)
      .split('\n')
      .filter((line) => line.trim() && !THIRD_PARTY_FRAME.test(line) && !NODE_WRAPPING.test(line));
    const message = context
      .mask(test.message)
      .split('\n')
      .filter((line) => line.trim());
    const shown = detail.slice(0, DETAIL_LINES);
    // Node's message is in its detail too, but without the line breaks.
    const told = shown.join('').replace(/\s/g, '');
    const said = message.slice(0, DETAIL_LINES).filter((line) => !told.includes(line.replace(/\s/g, '')));
    const location = locationOf(test, detail);
    const lines = [
      `${nameOf(test)}${location ? ` (${location})` : ''}`,
      ...[...said, ...shown].map((line) => `  ${line}`),
    ];
    return lines.map((line) => clean(line, context).trimEnd()).join('\n');
  });
  if (failed.length > MOST_EXPLAINED) parts.push(`And ${failed.length - MOST_EXPLAINED} more.`);
  return parts.length > 0 ? `${parts.join('\n\n')}\n` : undefined;
}

/** The line that failed, or else the test's own. */
function locationOf({ file, line }: Test, detail: string[]): string | undefined {
  for (const word of detail.flatMap((text) => text.slice(0, LONGEST_LINE).split(/[\s()'"]+/))) {
    const [, path, number] = FILE_AND_LINE.exec(word) ?? [];
    if (path && !THIRD_PARTY.test(path) && !path.includes('://')) return `${path}:${number}`;
  }
  return file && (line ? `${file}:${line}` : file);
}

/** The same in any copy of the directory. */
function portable(text: string, { folder, directory = folder, mask }: VerdictContext): string {
  return [folder, directory].reduce(
    (rest, path) => {
      // Stacks may give the folder as a file URL, which escapes spaces and drives differently.
      const url = pathToFileURL(path);
      return rest
        .replaceAll(`${url.href}/`, '')
        .replaceAll(`file://${path}/`, '')
        .replaceAll(`${url.pathname}/`, '')
        .replaceAll(path + sep, '')
        .replaceAll(path, '.');
    },
    mask(stripVTControlCharacters(text)),
  );
}

function clean(text: string, context: VerdictContext): string {
  const plain = portable(text, context);
  return plain.length > LONGEST_LINE ? `${plain.slice(0, LONGEST_LINE)}…` : plain;
}
