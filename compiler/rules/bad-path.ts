import type { Draft } from '../emit/draft';
import { plainPath } from '../emit/policy';
import { asList, type FixBuilder, withSlashes } from '../reporting/scalar-fixes';
import { quote } from '../reporting/wording';
import { child, entries, scalars } from '../yaml/tree';

const FLAWS: [RegExp, string, FixBuilder?][] = [
  [/^(?:[/\\]|~\/|[A-Za-z]:[/\\])/, 'is absolute. Write it relative to the workspace.'],
  [/(?:^|\/)\.\.(?:\/|$)/, 'holds "..". Write it from the workspace down.'],
  [/\\/, 'has a backslash. Write "/" between folders.', withSlashes],
  [/[*?]|^!/, 'is a glob. Name each file or folder itself.'],
  [/\n|, /, 'reads as one path. Write a list: [a, b].', asList],
  [/^(?:\.(?:\/+|$))+$/, 'is the whole workspace. Name the ignored files or folders that a worktree needs.'],
  [/(?:^|\/)\.git(?:\/|$)/i, "is git's own, and a worktree has one already. Remove it."],
];

/** The flaws of a path that leads out of the workspace, or is not written with slashes. */
const OF_ANY_PATH = FLAWS.slice(0, 3);

export function badTicksPath({ stages, report }: Draft): void {
  for (const { key } of stages.flatMap(({ node }) => entries(child(node, 'ticks')))) {
    const [, flaw] = OF_ANY_PATH.find(([pattern]) => pattern.test(key.text)) ?? [];
    if (flaw) report.add('bad-path', key, `The path ${quote(key.text)} ${flaw}`);
  }
}

/** What `isolation` brings into a worktree must be one place inside the workspace. */
export function badPath({ node, report }: Draft): void {
  const seen = new Map<string, string>();
  for (const key of ['link', 'copy']) {
    for (const path of scalars(child(child(node, 'isolation'), key))) {
      const [, flaw, mend] = FLAWS.find(([pattern]) => pattern.test(path.text)) ?? [];
      const plain = plainPath(path.text);
      const both =
        (seen.get(plain) ?? key) === key ? undefined : 'is also under "link". Keep one of the two.';
      if (flaw ?? both)
        report.add('bad-path', path, `The path ${quote(path.text)} ${flaw ?? both}`, mend?.(path, report));
      seen.set(plain, key);
    }
  }
}
