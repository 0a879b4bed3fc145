import type { Draft } from '../emit/draft';
import { asList, type FixBuilder, withSlashes } from '../reporting/scalar-fixes';
import { quote } from '../reporting/wording';
import { child, scalars } from '../yaml/tree';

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

/** A glob that can match nothing would leave files unprotected in silence. */
export function badGlob({ node, stages, report }: Draft): void {
  for (const holder of [child(node, 'defaults'), ...stages.map((stage) => stage.node)]) {
    const globs = scalars(child(holder, 'protect'));
    const [first] = globs;
    if (first && globs.every(({ text }) => EXEMPTION.test(text))) {
      const fix = 'Add a glob for what is protected, such as "**".';
      report.add('bad-glob', first, `${quote(first.text)} is an exception, but to nothing. ${fix}`);
    }
    for (const glob of globs) {
      const flaw = FLAWS.find(([pattern]) => pattern.test(glob.text.replace(EXEMPTION, '')));
      if (flaw)
        report.add('bad-glob', glob, `The glob ${quote(glob.text)} ${flaw[1]}`, flaw[2]?.(glob, report));
    }
  }
}
