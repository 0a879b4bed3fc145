// The versions that each path has had since the checks were accepted.

import type { ComparisonRequest } from '../core/actions';
import type { Checkpoints } from '../git/checkpoints/checkpoints';
import type { Difference, Version } from '../git/checkpoints/versions';

/** Something as it was accepted, as this stage found it, and as it is. Undefined where it did not exist. */
export interface History<T> {
  accepted: T | undefined;
  found: T | undefined;
  present: T | undefined;
}

export type Moment = keyof History<unknown>;

export const MOMENTS: Moment[] = ['accepted', 'found', 'present'];

export function isSameVersion(one: Version | undefined, other: Version | undefined): boolean {
  return one?.object === other?.object && one?.mode === other?.mode;
}

/** Only paths that differ at some moment. A span is undone only where nobody has changed the path since. */
export async function historiesOf(
  files: Checkpoints,
  { tree, earlier, own }: ComparisonRequest,
): Promise<Map<string, History<Version>>> {
  const spans = [...earlier, ...own];
  // Each span and the gap after it, so that the last step to touch a path has its present version.
  const steps = await files.differences(
    spans.flatMap((span, at) => [span, { from: span.to, to: spans[at + 1]?.from ?? tree }]),
  );
  const present = new Map(steps.flat().map(({ path, after }) => [path, after]));
  const work = steps.filter((_, at) => at % 2 === 0);
  const found = undone(present, work.slice(earlier.length));
  const accepted = undone(found, work.slice(0, earlier.length));

  const histories = new Map<string, History<Version>>();
  for (const path of [...present.keys()].sort()) {
    const history = { accepted: accepted.get(path), found: found.get(path), present: present.get(path) };
    if (!isSameVersion(history.accepted, history.present) || !isSameVersion(history.found, history.present))
      histories.set(path, history);
  }
  return histories;
}

function undone(
  versions: Map<string, Version | undefined>,
  spans: Difference[][],
): Map<string, Version | undefined> {
  const result = new Map(versions);
  for (const { path, before, after } of spans.flat().reverse())
    if (isSameVersion(result.get(path), after)) result.set(path, before);
  return result;
}
