// Looks a path up in the table of checks.

import { posix } from 'node:path';
import { globs } from '../git/plumbing/globs';
import { foldersAbove, isWithin } from '../git/plumbing/paths';
import {
  type CheckKind,
  ECOSYSTEMS,
  type Ecosystem,
  type FormatName,
  INSTRUCTIONS,
  MAIN_SOURCES,
  MANIFEST,
  NEVER_CHECKS,
  TEST_FOLDERS,
} from './table';

type Matcher = (path: string) => boolean;

/** Compiled on first use. A path is given from the folder that counts as the root. */
function matcher(list: string[]): Matcher {
  let matches: Matcher | undefined;
  return (path) => {
    matches ??= globs()(
      list.map((glob) => (glob.startsWith('/') ? glob.slice(1) : `**/${glob}`).replace(/\/$/, '/**/*')),
      { dot: true, flags: 's' },
    );
    return matches(path);
  };
}

const isInstructions = matcher(INSTRUCTIONS);
const isMainSource = matcher(MAIN_SOURCES);
const isInTestFolder = matcher(TEST_FOLDERS);
const isTest = matcher(ECOSYSTEMS.flatMap(({ tests }) => tests));
const isFixture = matcher(ECOSYSTEMS.flatMap(({ fixtures }) => fixtures));
const isConfiguration = matcher(ECOSYSTEMS.flatMap(({ configuration }) => configuration));
/** A project that tests use as data, whose configuration and manifests no runner reads. */
export const isSampleProject: Matcher = matcher([
  '{testdata,__fixtures__}/',
  '{test,tests,spec,__tests__}/**/fixtures/',
]);
const withMatcher = <T extends { glob: string }>(rule: T): T & { matches: Matcher } => ({
  ...rule,
  matches: matcher([rule.glob]),
});
const BY_TEXT = ECOSYSTEMS.flatMap(({ configurationIf = [] }) => configurationIf).map(withMatcher);
const TESTS_BY_TEXT = ECOSYSTEMS.flatMap(({ testsIf }) => testsIf ?? []).map(withMatcher);
const IN_PART = ECOSYSTEMS.flatMap(({ inPart = [] }) => inPart).map(withMatcher);

export const isNeverCheck: Matcher = matcher(NEVER_CHECKS);

/** The ecosystem of which this is a source file. */
export function ecosystemOf(path: string): Ecosystem | undefined {
  const extension = posix.extname(path).slice(1);
  return ECOSYSTEMS.find(({ sources }) => sources.includes(extension));
}

/** What a whole file is, or may be, by its path. `roots` are the folders that commands run in. */
export function kindOf(path: string, roots: string[] = []): CheckKind | undefined {
  if (isNeverCheck(path)) return undefined;
  if (isInstructions(path)) return 'instructions';
  // pytest loads every conftest.py that it comes upon.
  if (isSampleProject(path) && posix.basename(path) !== 'conftest.py') return 'fixture';
  const fromRoots = roots
    .filter((root) => path.startsWith(`${root}/`))
    .map((root) => path.slice(root.length + 1));
  if ([path, ...fromRoots].some((each) => isConfiguration(each))) return 'configuration';
  if (isTest(path)) return 'test';
  if (isFixture(path)) return 'fixture';
  if (testPattern(path)) return 'test';
  if (!testFolderOf(path)) return undefined;
  return ecosystemOf(path) ? 'test' : 'fixture';
}

function testPattern(path: string): RegExp | undefined {
  return TESTS_BY_TEXT.find(({ matches }) => matches(path))?.text;
}

/** The outermost one. */
function testFolderOf(path: string): string | undefined {
  return isMainSource(path) ? undefined : foldersAbove(path).find((folder) => isInTestFolder(`${folder}/x`));
}

/**
 * For a test or fixture by `kindOf` that may yet be product code: what its text could match, and which folder could
 * prove to hold tests, to settle it.
 */
export function doubtAbout(path: string, roots: string[]): { text?: RegExp; folder?: string } | undefined {
  if (isTest(path) || isFixture(path) || isSampleProject(path)) return undefined;
  const [text, folder] = [testPattern(path), testFolderOf(path)];
  if (folder && ['.', ...roots].includes(posix.dirname(folder))) return undefined;
  return text || folder ? { text, folder } : undefined;
}

/** `paths` are all the files that there are. */
export function holdsTests(folder: string, paths: string[]): boolean {
  const parent = posix.dirname(folder);
  return paths.some((path) =>
    isWithin(path, folder) ? isTest(path) : MANIFEST.test(path) && posix.dirname(path) === parent,
  );
}

/** What the text of this file would have to match, to make it configuration. */
export function configurationPattern(path: string): RegExp | undefined {
  if (isNeverCheck(path) || isSampleProject(path)) return undefined;
  return BY_TEXT.find(({ matches }) => matches(path))?.text;
}

/** What the text of this new test would have to match, to bear on other tests. */
export function reachingPattern(path: string): RegExp | undefined {
  return isSampleProject(path) ? undefined : ecosystemOf(path)?.reachesOut?.text;
}

/** The product's class that this one would hide, since the tests' classes come first on the class path. */
export function twinOf(path: string): string | undefined {
  const twin = path.replace(/(^|\/)src\/(test|\w+Test)\//, '$1src/main/');
  return twin !== path && ecosystemOf(path)?.name === 'JVM' ? twin : undefined;
}

/** How to read a file that is a check only in part. */
export function formatOf(path: string): FormatName | undefined {
  if (isNeverCheck(path) || isSampleProject(path)) return undefined;
  return IN_PART.find(({ matches }) => matches(path))?.format;
}
