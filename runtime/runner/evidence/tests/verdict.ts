// What a report's tests say about one criterion.

import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { Finding } from '../../../core/events';
import { some } from '../../../core/wording';
import { MOST_TESTS } from '../../../summary';
import type { Test } from './test-case';

const MOST_EXPLAINED = 10;
const DETAIL_LINES = 20;
const LONGEST_LINE = 400;

/** A file and a line, as stacks and assertion messages write them. */
const PLACE = /^(?:file:\/\/)?(.+\.[A-Za-z]{1,6}):(\d+)(?::\d+)?:?$/;
const FOREIGN = /node_modules|site-packages|^node:|^internal\/|\/src\/(?:runtime|testing)\//;
const FOREIGN_FRAME = /^\s*at .*(?:node_modules|node:|org\.junit\.|java\.base\/|org\.apache\.maven\.)/;

const NODE_WRAPPING = /^\s*(?:code: 'ERR_TEST_FAILURE'|failureType: '\w+'),$/;

interface Setting {
  /** Where the command ran, and the end of its output. */
  folder: string;
  tail: string;
  mask(text: string): string;
}

export function verdictOn(all: Test[], match: string | null, setting: Setting): Omit<Finding, 'tree'> {
  const { mask, tail } = setting;
  const names = (tests: Test[], most: number): string =>
    some(
      tests.map((test, index) => (index < most ? JSON.stringify(clean(nameOf(test), setting)) : '')),
      most,
    );
  const matched =
    match === null ? all : all.filter(({ title }) => unjointed(title.join(' ')).includes(unjointed(match)));
  if (all.length === 0) return { verdict: 'failed', message: 'The report holds no test.', output: tail };
  if (matched.length === 0) {
    const message = `No test's name contains ${JSON.stringify(mask(match ?? ''))}. The report has ${names(all, 5)}.`;
    // A file of tests that did not load is reported under another name.
    const broken = all.filter(({ outcome }) => outcome === 'failed');
    return { verdict: 'failed', message, output: explain(broken, setting) };
  }

  const tests = matched.slice(0, MOST_TESTS).map((test) => clean(nameOf(test), setting));
  const [failed = [], skipped = [], unknown = []] = ['failed', 'skipped', 'unknown'].map((kind) =>
    matched.filter(({ outcome }) => outcome === kind),
  );
  if (matched.every(({ outcome }) => outcome === 'passed')) return { verdict: 'passed', tests };
  const share = ({ length }: Test[]): string =>
    matched.length === 1 ? 'The test' : `${length} of ${matched.length} tests`;
  const sentences = [
    failed.length > 0 && `${share(failed)} failed: ${names(failed, 3)}.`,
    skipped.length > 0 &&
      `${share(skipped)} did not run, and a skipped test proves nothing: ${names(skipped, 3)}.`,
    unknown.length > 0 &&
      `A suite failed outside its tests, and Node's report does not say which. It may be that of ${names(unknown, 3)}. Run "node --test" to see.`,
  ];
  return {
    verdict: 'failed',
    message: sentences.filter(Boolean).join(' '),
    output: explain(failed, setting),
    tests,
  };
}

/** Vitest writes " > " between a suite and its test, and Pawl shows " › ". */
function unjointed(name: string): string {
  return name.replace(/ [>›] /g, ' ');
}

function nameOf({ title }: Test): string {
  return title.join(' › ');
}

/** Each failure's name, place and message. */
function explain(failed: Test[], setting: Setting): string | undefined {
  // The report does not say why, but the command may have.
  if (failed.length > 0 && failed.every(({ message, detail, file }) => !message && !detail && !file))
    return setting.tail;
  const parts = failed.slice(0, MOST_EXPLAINED).map((test) => {
    const detail = setting
      .mask(test.detail)
      .split('\n')
      .filter((line) => line.trim() && !FOREIGN_FRAME.test(line) && !NODE_WRAPPING.test(line));
    const message = setting
      .mask(test.message)
      .split('\n')
      .filter((line) => line.trim());
    const shown = detail.slice(0, DETAIL_LINES);
    // Node's message is in its detail too, but without the line breaks.
    const told = shown.join('').replace(/\s/g, '');
    const said = message.slice(0, DETAIL_LINES).filter((line) => !told.includes(line.replace(/\s/g, '')));
    const place = placeOf(test, detail);
    const lines = [
      `${nameOf(test)}${place ? ` (${place})` : ''}`,
      ...[...said, ...shown].map((line) => `  ${line}`),
    ];
    return lines.map((line) => clean(line, setting).trimEnd()).join('\n');
  });
  if (failed.length > MOST_EXPLAINED) parts.push(`And ${failed.length - MOST_EXPLAINED} more.`);
  return parts.length > 0 ? `${parts.join('\n\n')}\n` : undefined;
}

/** The line that failed, or else the test's own. */
function placeOf({ file, line }: Test, detail: string[]): string | undefined {
  for (const word of detail.flatMap((text) => text.slice(0, LONGEST_LINE).split(/[\s()'"]+/))) {
    const [, path, number] = PLACE.exec(word) ?? [];
    if (path && !FOREIGN.test(path) && !path.includes('://')) return `${path}:${number}`;
  }
  return file && (line ? `${file}:${line}` : file);
}

function clean(text: string, { folder, mask }: Setting): string {
  // A URL spells a space or a drive otherwise.
  const url = pathToFileURL(folder);
  const plain = mask(stripVTControlCharacters(text))
    .replaceAll(`${url.href}/`, '')
    .replaceAll(`file://${folder}/`, '')
    .replaceAll(`${url.pathname}/`, '')
    .replaceAll(folder + sep, '');
  return plain.length > LONGEST_LINE ? `${plain.slice(0, LONGEST_LINE)}…` : plain;
}
