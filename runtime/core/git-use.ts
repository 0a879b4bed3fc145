// What became of the work that made commits or stash entries.

import { isOrIsInside } from './directory-locks';
import type { EventOf, Movement } from './events';
import type { Moment, State } from './state';

type GitUse = EventOf<'git-used'>;

/** On every timeline, since a rewind takes none of it back. */
export function gitUses({ moments }: State): GitUse[] {
  const uses: GitUse[] = [];
  for (const { event } of moments.values()) if (event.type === 'git-used') uses.push(event);
  return uses;
}

/** Those whose work no longer counts, each with words that say why. */
export function undoneGitUses(state: State): { use: GitUse; fate: string }[] {
  const line: Movement[] = [];
  for (let moment: Moment | null = state.tip; moment; moment = moment.parent) line.push(moment.event);
  line.reverse();
  return gitUses(state).flatMap((use) => {
    const at = line.indexOf(use);
    const fate = at < 0 ? 'was rewound' : fateOf(use.stage, line.slice(at));
    return fate ? [{ use, fate }] : [];
  });
}

function fateOf(path: string, later: Movement[]): string | undefined {
  const failed = new Set<string>();
  const passed = new Set<string>();
  let saved = false;
  for (const event of later) {
    const stage = 'stage' in event ? event.stage : null;
    if (stage === null || passed.has(stage) || !isOrIsInside(path, stage)) continue;
    if (event.type === 'attempt-failed') failed.add(stage);
    // A resume may yet pass the same attempt.
    if (event.type === 'stage-reopened' && (event.at === 'gate' || event.at === 'inside'))
      failed.delete(stage);
    if (event.type === 'stage-finished' && event.status === 'passed') passed.add(stage);
    saved ||= event.type === 'checkpoint-taken' || event.type === 'work-finished';
    if (event.type === 'restore-started' && event.cause === 'resume' && !saved)
      return 'was interrupted and restored';
  }
  return failed.size > 0 ? 'did not pass' : undefined;
}
