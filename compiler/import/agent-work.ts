// What the pipelines that Pawl writes for agents share: where the work goes, and how to leave it unattended.
import { type Branching, short } from './spec';

/** `judge` is the agent to suggest for the guard, or null if there is none to suggest. */
export function unattendedComment(judge: string | null): string {
  const about = judge === null ? '' : ', and about a pass that rests on changed tests';
  const guard = judge === null ? '' : `\n  to defaults    guard: { judge: ${judge} }   (needs git)`;
  return `As it stands, the run stops to ask you before a command${about}.
To let it run unattended, with its commands running as you, add:
  to the coder   permissions: { execute: allow, delete: allow, move: allow, fetch: allow, other: allow }${guard}
An agent waits out a rate limit or an outage for up to 6h. To change that, add to it:
  wait: 12h
  fallback: NAME   (another agent of this list, which takes over at once)`;
}

/** The top-level keys `worktree` and `checkpoint`, and the comment above each. */
export function branchKeys(branching: Branching): { keys: object; comments: Record<string, string> } {
  if (!branching) return { keys: {}, comments: {} };
  const checkpoint = { files: 'commit' };
  const commits = 'Each stage that passes becomes a commit on the branch pawl/RUN.';
  if ('obstacle' in branching) {
    const why = `"worktree: true" would keep the work out of your checkout.\nIt is left out, as ${short(branching.obstacle, 120)}.`;
    return { keys: { checkpoint }, comments: { checkpoint: `${commits}\n${why}` } };
  }
  const worktree = 'The run works in a worktree of its own, and leaves your checkout alone.';
  return { keys: { worktree: true, checkpoint }, comments: { worktree, checkpoint: commits } };
}
