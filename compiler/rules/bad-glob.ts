import type { Draft } from '../emit/draft';
import { plainPath } from '../emit/policy';
import { hasExpression, withoutSlots } from '../emit/text';
import type { Report } from '../reporting/report';
import { asList, type FixBuilder, withSlashes } from '../reporting/scalar-fixes';
import { quote } from '../reporting/wording';
import { child, type Scalar, scalars } from '../yaml/tree';

const EXEMPTION = /^!(?!\()/;

const FLAWS: [RegExp, string, FixBuilder?][] = [
  [/^(?:[/\\]|~\/|[A-Za-z]:[/\\])/, 'is absolute. Write it relative to the workspace.'],
  [
    /(?:^|[/\\])\.\.(?:[/\\]|$)/,
    'holds "..", but only files in the workspace can be protected. Write it from the workspace down.',
  ],
  [/\\[\w]/, 'has a backslash, which does not separate folders in a glob. Write "/".', withSlashes],
  [/\n|^[^{(]*, /, 'reads as one glob. Write a list: [a, b].', asList],
];

/** A glob that can match nothing would leave files unprotected, or unsaved, in silence. */
export function badGlob({ node, stages, used, report }: Draft): void {
  const [include = [], exclude = []] = ['include', 'exclude'].map((key) =>
    scalars(child(child(node, 'checkpoint'), key)),
  );
  checkList(include, 'included', report);
  checkList(exclude, 'excluded', report);
  const isExcluded = coversAllOf(used ? [] : exclude.map(({ text }) => text));
  const refuseExcluded = (globs: Scalar[], harm: string): void => {
    for (const glob of globs.filter(({ text }) => isExcluded(text)))
      report.add(
        'bad-glob',
        glob,
        `"checkpoint.exclude" leaves out all of ${quote(glob.text)}, so ${harm}. Remove one of the two.`,
      );
  };
  refuseExcluded(include, 'nothing would be included');
  for (const holder of [child(node, 'defaults'), ...stages.map((stage) => stage.node)]) {
    const globs = scalars(child(holder, 'protect'));
    checkList(globs, 'protected', report);
    // Exceptions alone are fine here: they take files out of the checks that Pawl knows.
    const paths = scalars(child(child(holder, 'guard'), 'paths'));
    checkGlobs(paths, 'guarded', report);
    refuseExcluded([...globs, ...paths], 'no change there would be seen');
  }
}

function checkList(globs: Scalar[], purpose: string, report: Report): void {
  const [first] = globs;
  if (first && globs.every(({ text }) => EXEMPTION.test(text))) {
    const fix = `Add a glob for what is ${purpose}, such as "**".`;
    report.add('bad-glob', first, `${quote(first.text)} is an exception, but to nothing. ${fix}`);
  }
  checkGlobs(globs, purpose, report);
}

function checkGlobs(globs: Scalar[], purpose: string, report: Report): void {
  for (const glob of globs) {
    const flaw = FLAWS.find(([pattern]) => pattern.test(withoutSlots(glob, () => {}).replace(EXEMPTION, '')));
    if (!flaw) continue;
    const message = `The glob ${quote(glob.text)} ${flaw[1].replace('protected', purpose)}`;
    report.add('bad-glob', glob, message, hasExpression(glob) ? undefined : flaw[2]?.(glob, report));
  }
}

/** Whether a glob is one of these, or lies in a folder that is. The runtime, which can match globs, finds other cases. */
function coversAllOf(list: string[]): (glob: string) => boolean {
  if (list.some((glob) => EXEMPTION.test(glob))) return () => false;
  const folders = list.map((glob) => plainPath(glob).replace(/\/\*\*$/, ''));
  return (glob) => folders.some((folder) => `${plainPath(glob)}/`.startsWith(`${folder}/`));
}
