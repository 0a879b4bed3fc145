import type { Draft } from '../draft';
import type { Report } from '../report';
import { quote } from '../wording';
import { child, scalars } from '../yaml/tree';

const FLAWS: [RegExp, string][] = [
  [/^(?:[/\\]|~\/|[A-Za-z]:[/\\])/, 'is absolute. Write it relative to the workspace.'],
  [
    /(?:^|[/\\])\.\.(?:[/\\]|$)/,
    'holds "..", but only files in the workspace can be protected. Write it from the workspace down.',
  ],
  [/^!(?!\()/, 'would protect everything else, and cannot make an exception. List only what is protected.'],
  [/\\[\w]/, 'has a backslash, which does not separate folders in a glob. Write "/".'],
  [/\n|^[^{(]*, /, 'reads as one glob. Write a list: [a, b].'],
];

/** A glob that can match nothing would leave files unprotected in silence. */
export function badGlob({ node, stages }: Draft, report: Report): void {
  for (const holder of [child(node, 'defaults'), ...stages.map((stage) => stage.node)]) {
    for (const glob of scalars(child(holder, 'protect'))) {
      const flaw = FLAWS.find(([pattern]) => pattern.test(glob.text));
      if (flaw) report.add('bad-glob', glob, `The glob ${quote(glob.text)} ${flaw[1]}`);
    }
  }
}
