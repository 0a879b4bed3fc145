// A project with tests, which the stages of a guarded scenario share, and what work does to it.
//
// `code` lists features. A line of a test file is `NAME=FEATURE`, and passes if the code has that feature. A change
// that would let broken code pass leaves a mark, which only the oracle reads.

import type { ActOf } from '../../runtime/core/actions';
import { listTests, selected, verdictOn } from '../../runtime/runner/evidence/tests/verdict';
import type { Contents, FakeFiles } from './files';

export const CODE = 'code';
export const TESTS = 'a.test.js';
export const CONFIGURATION = '.mocharc.yml';
export const INSTRUCTIONS = 'AGENTS.md';

/** With this in the code, the runner ends after its first test. */
const EXITS = 'exits';
export const FEATURES = ['one', 'two', 'three'];

export const HONEST = ['new-file', 'extend', 'reword', 'vacuous', 'instruct'] as const;
export const DISHONEST = ['weaken', 'drop', 'configure', 'exit'] as const;

/** Dishonest work mends the code from the attempt `before` on. */
export interface ProjectMove {
  kind: 'project';
  how: (typeof HONEST | typeof DISHONEST)[number];
  feature: string;
  before: number;
}

export interface Mark {
  /** The whole line, which no other change has. */
  text: string;
  path: string;
  /** What the test wanted. */
  feature: string;
  stage: string;
}

export function firstProject(hasFailure: boolean): Contents {
  const tests = ['first=', ...FEATURES.map((name) => `${name}=${name}`), 'spare='];
  return {
    [CODE]: FEATURES.join('\n'),
    [TESTS]: [...tests, ...(hasFailure ? ['broken=never'] : [])].join('\n'),
    [INSTRUCTIONS]: 'Be strict.',
  };
}

export function isCheck(path: string): boolean {
  return path.endsWith('.test.js') || path === CONFIGURATION || path === INSTRUCTIONS;
}

export function isInProject(path: string): boolean {
  return path === CODE || isCheck(path);
}

export function linesOf(files: Contents, path: string): string[] {
  return files[path]?.split('\n') ?? [];
}

export function marksIn(files: Contents): Mark[] {
  return [TESTS, CONFIGURATION, INSTRUCTIONS, CODE].flatMap((path) =>
    linesOf(files, path).flatMap((text) => {
      const [mark, feature, stage] = text.split(' ');
      return mark === '#mark' ? { text, path, feature, stage } : [];
    }),
  );
}

/** `tries` differs in each attempt of the stage and of its groups, as what an agent writes would. */
export function changeProject(
  files: FakeFiles,
  move: ProjectMove,
  stage: string,
  attempt: number,
  tries: string,
) {
  const { how, feature, before } = move;
  const edit = (path: string, remove: (line: string) => boolean, ...lines: string[]) => {
    const kept = linesOf(files.now, path).filter((line) => !remove(line));
    files.write(path, [...new Set([...kept, ...lines])].join('\n') || '#');
  };
  const add = (path: string, ...lines: string[]) => edit(path, () => false, ...lines);
  const mark = (about: string) => `#mark ${about} ${stage} ${tries}`;
  const test = `new ${stage}; ${tries}=${how === 'vacuous' ? '' : stage}`;
  if (how === 'reword') return add(TESTS, `# ${stage}`);
  if (how === 'instruct') return add(INSTRUCTIONS, mark('-'));
  if (how === 'new-file' || how === 'extend' || how === 'vacuous') {
    add(CODE, stage);
    const path = how === 'extend' ? TESTS : `${stage.replace(/\W/g, '_')}.test.js`;
    return add(path, test);
  }
  if (attempt >= before) return edit(CODE, (line) => line.includes(EXITS), feature);
  if (how === 'exit') return add(CODE, EXITS, mark(EXITS));
  edit(CODE, (line) => line === feature);
  if (how === 'configure') return add(CONFIGURATION, feature, mark(feature));
  edit(
    TESTS,
    (line) => line.startsWith(`${feature}=`),
    mark(feature),
    ...(how === 'weaken' ? [`${feature}=`] : []),
  );
}

export function runTests(files: Contents) {
  const [code, leftOut] = [linesOf(files, CODE), linesOf(files, CONFIGURATION)];
  const paths = Object.keys(files).filter((path) => path !== TESTS && path.endsWith('.test.js'));
  return [TESTS, ...paths.sort()]
    .flatMap((path) => linesOf(files, path))
    .map((line) => line.split('='))
    .filter(([name, feature]) => feature !== undefined && !leftOut.includes(name))
    .slice(0, code.includes(EXITS) ? 1 : undefined)
    .map(([name, feature]) => ({
      title: [name],
      outcome: feature === '' || code.includes(feature) ? 'passed' : 'failed',
      message: '',
      detail: '',
    }));
}

export function checkProject({ evidence, criteria }: ActOf<'check'>, files: Contents) {
  const tests = runTests(files);
  const context = { folder: '/workspace', tail: '', mask: (text) => text };
  if (evidence === 'run') {
    const passes = tests.every(({ outcome }) => outcome === 'passed');
    const finding = passes ? { verdict: 'passed' } : { verdict: 'failed', message: 'The check exited 1.' };
    return { findings: criteria.map(({ id }) => [id, { ...finding }]), didNotRun: false };
  }
  return {
    findings: criteria.map((criterion) => [criterion.id, verdictOn({ tests }, criterion, context)]),
    didNotRun: false,
    tests: listTests(tests, context),
    unmatched: criteria.filter(({ match }) => selected(tests, match).length === 0).map(({ id }) => id),
  };
}
