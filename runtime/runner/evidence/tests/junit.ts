// Reads JUnit XML. It has no standard, so this takes what the common runners write.
import { readFileSync } from 'node:fs';
import { parser as xmlParser } from 'sax';
import type { Result } from '../../../../compiler/diagnostic';
import { decodeText } from '../../../../compiler/files/decode';
import { messageOf } from '../../../errors';
import { correctForNode, type Signs } from './node-reporter';
import type { Test } from './test-case';

type Attributes = Record<string, string | undefined>;

const CHUNK_LENGTH = 1 << 16;
const LONGEST_DETAIL = 8000;
const OUTCOMES = new Map<string, Test['outcome']>([
  ['failure', 'failed'],
  ['error', 'failed'],
  ['skipped', 'skipped'],
]);
/** GoogleTest and CTest mark a test that did not run with an attribute alone. */
const NOT_RUN = ['notrun', 'skipped', 'disabled', 'suppressed'];

/** A message goes on from "The report …". */
export function readReport(path: string, commandFailed = false): Result<Test[]> {
  const tests: Test[] = [];
  const suites: string[] = [];
  const signs: Signs = { comments: [], failingSuites: 0, commandFailed };
  let test: Test | undefined;
  let explained: Test | undefined;
  let depth = 0;
  let isJUnit = false;
  let errors = 0;

  const xml = xmlParser(true);
  xml.onerror = (error) => {
    throw new Error(
      `is not well-formed XML: ${error.message.replace(/\.?\n.*/s, '')}, on line ${xml.line + 1}.`,
    );
  };
  xml.onopentag = ({ name, attributes }) => {
    const values = attributes as Attributes;
    const outcome = OUTCOMES.get(name);
    if (depth === 0) errors = Number(values.errors);
    if (depth++ === 0) isJUnit = name === 'testsuites' || name === 'testsuite';
    if (name === 'testsuite') suites.push(values.name ?? '');
    if (name === 'testsuite' && Number(values.failures) > 0) signs.failingSuites++;
    if (name === 'testcase') {
      test = describe(values, suites);
      tests.push(test);
    }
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
    if (name === 'testcase') test = undefined;
    if (OUTCOMES.has(name)) explained = undefined;
  };

  try {
    const { text } = decodeText(readFileSync(path));
    // The parser hands on a long text, such as all that a test printed, only between writes.
    for (let at = 0; at < text.length; at += CHUNK_LENGTH) xml.write(text.slice(at, at + CHUNK_LENGTH));
    xml.close();
  } catch (error) {
    const message = messageOf(error);
    return { ok: false, message: message.startsWith('is not') ? message : `cannot be read: ${message}` };
  }
  // gotestsum only counts a package that did not build.
  if (commandFailed && errors > 0 && tests.every(({ outcome }) => outcome !== 'failed'))
    tests.push({ ...describe({ name: '(error)' }, []), outcome: 'failed' });
  return isJUnit
    ? { ok: true, value: correctForNode(tests, signs) }
    : { ok: false, message: 'is not JUnit XML: it has no <testsuite>.' };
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
