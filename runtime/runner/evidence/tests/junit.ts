// Reads JUnit XML. It has no standard, so this takes what the common runners write.
import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { parser as xmlParser } from 'sax';
import type { Result } from '../../../../compiler/diagnostic';
import { messageOf } from '../../../errors';
import { FAILING, isJestHook, markTodos, repeatsLoadFailure, TODO } from './jest-reporter';
import { correctForNode, type Invoked, type Signs } from './node-reporter';
import type { Results, Test } from './test-case';

type Attributes = Record<string, string | undefined>;

const CHUNK_BYTES = 1 << 16;
const LONGEST_DETAIL = 8000;
const OUTCOMES = new Map<string, Test['outcome']>([
  ['failure', 'failed'],
  ['error', 'failed'],
  ['skipped', 'skipped'],
]);
/** GoogleTest and CTest mark a test that did not run with an attribute alone. */
const NOT_RUN = ['notrun', 'skipped', 'disabled', 'suppressed'];
/** pytest writes a test with no name where one called `pytest.exit`. */
const ENDED_EARLY = 'The tests were ended in the middle of one, so the rest did not run.';

/** A message goes on from "The report …". */
export function readReport(path: string, invoked: Invoked): Result<Results> {
  const tests: Test[] = [];
  const suites: string[] = [];
  const signs: Signs = { comments: [], failingSuites: 0 };
  let test: Test | undefined;
  let explained: Test | undefined;
  let depth = 0;
  let isJUnit = false;
  let isJest = false;
  let isPlaywright = false;
  let unexplainedErrors = 0;
  let fault: string | undefined;
  let isTodo = false;
  // Of the present suite: how many more tests it lists than it counts, and those that took no time.
  let uncounted = 0;
  let instant: Test[] = [];

  const xml = xmlParser(true);
  xml.onerror = (error) => {
    throw new Error(
      `is not well-formed XML: ${error.message.replace(/\.?\n.*/s, '')}, on line ${xml.line + 1}.`,
    );
  };
  xml.onopentag = ({ name, attributes }) => {
    const values = attributes as Attributes;
    const outcome = OUTCOMES.get(name);
    if (depth === 0 && name === 'testsuites') unexplainedErrors = Number(values.errors);
    if (depth === 0) [isJest, isPlaywright] = [values.name === 'jest tests', values.id !== undefined];
    if (name === 'error') unexplainedErrors--;
    if (name === 'testsuite') [uncounted, instant] = [-Number(values.tests), []];
    if (depth++ === 0) isJUnit = name === 'testsuites' || name === 'testsuite';
    if (name === 'testsuite') suites.push(values.name ?? '');
    if (name === 'testsuite' && Number(values.failures) > 0) signs.failingSuites++;
    if (name === 'testcase') {
      test = describe(values, suites);
      if (Object.keys(values).join() === 'time') fault = ENDED_EARLY;
      else if (!repeatsLoadFailure(test, tests.at(-1))) tests.push(test);
      if (!isJestHook(test)) uncounted++;
      if (values.time === '0') instant.push(test);
    }
    if (name === 'property' && test?.outcome === 'passed') {
      // One that passes by failing proves as little as one that is yet to be written.
      if ([TODO, FAILING].includes(values.name ?? '') || (isPlaywright && values.name === 'fail'))
        test.outcome = 'skipped';
      if (values.name === TODO) uncounted--;
    }
    // Node runs a todo, and writes its failure too, which fails nothing.
    if (name === 'failure' && isTodo) return;
    if (name === 'skipped' && values.type === 'todo') isTodo = true;
    if (!outcome || test?.outcome === 'failed' || (!test && outcome === 'skipped')) return;
    // A suite that could not be set up has an error of its own, outside any test.
    explained = test ?? describe({ name: suites.at(-1) }, suites.slice(0, -1));
    if (!test) tests.push(explained);
    Object.assign(explained, { outcome, message: values.message ?? '' });
  };
  xml.ontext = xml.oncdata = (text) => {
    if (explained && explained.detail.length < LONGEST_DETAIL) explained.detail += text;
  };
  xml.oncomment = (comment) => {
    if (depth === 1) signs.comments.push(comment);
  };
  xml.onclosetag = (name) => {
    depth--;
    if (name === 'testsuite') suites.pop();
    if (name === 'testsuite' && isJest) markTodos(uncounted, instant);
    if (name === 'testcase') [test, isTodo] = [undefined, false];
    if (OUTCOMES.has(name)) explained = undefined;
  };

  try {
    // The parser hands on a long text, such as all that a test printed, only between writes.
    for (const piece of piecesOf(path)) xml.write(piece);
    xml.close();
  } catch (error) {
    const message = messageOf(error);
    return { ok: false, message: message.startsWith('is not') ? message : `cannot be read: ${message}` };
  }
  // gotestsum only counts a package that did not build.
  if (invoked.failed && unexplainedErrors > 0) fault ??= 'The report counts an error outside its tests.';
  return isJUnit
    ? { ok: true, value: { tests: correctForNode(tests, signs, invoked), fault } }
    : { ok: false, message: 'is not JUnit XML: it has no <testsuite>.' };
}

/** A report has no limit of size, so it is never read whole. */
function* piecesOf(path: string): Generator<string> {
  const descriptor = openSync(path, 'r');
  try {
    const chunk = Buffer.alloc(CHUNK_BYTES);
    const next = (): Buffer => chunk.subarray(0, readSync(descriptor, chunk));
    let bytes = next();
    const decoder = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
    for (; bytes.length > 0; bytes = next()) yield decoder.decode(bytes, { stream: true });
    yield decoder.decode();
  } finally {
    closeSync(descriptor);
  }
}

function describe({ name = '', classname, file, line, status, result }: Attributes, suites: string[]): Test {
  // Node's runner puts every test in the class "test", and says more with its suites.
  const context = classname === undefined || classname === 'test' ? suites : [classname];
  return {
    title: [...context.filter((part) => part !== '' && !name.includes(part)), name],
    nested: suites.length > 0,
    outcome: NOT_RUN.includes(status ?? '') || NOT_RUN.includes(result ?? '') ? 'skipped' : 'passed',
    message: '',
    detail: '',
    file,
    line,
  };
}
