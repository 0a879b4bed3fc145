// Finds and ends every process that came from one launch, and no other.
import { errorCode } from '../../system/files';
import type { ProcessEntry } from '../../system/process-table';
import { processes } from '../../system/processes';
import { sleep } from '../../system/timers';

/** What is known of one launch. Before the spawn, `pid` is 0 and `start` is the owner's. */
export interface ProcessTree {
  token: string;
  pid: number;
  start: number;
}

/** Whether the leader held its pid until moments ago, so that a session of that number must be its own. */
export type Age = 'fresh' | 'stale';

export const GRACE_MS = 2000;
const LONGEST_PAUSE_MS = 50;

/** The variable that a tree's processes inherit. Each has its own name, so nested runs add theirs. */
export function marker(token: string): string {
  return `PAWL_TREE_${token}`;
}

/** Asks the trees to end, and after a grace kills them. Resolves when they are gone, with the number found. */
export async function endTrees(trees: ProcessTree[], age: Age): Promise<number> {
  const trackers = trees.map((tree) => tracker(tree, age));
  const seen = new Set<string>();
  const outOfReach = new Set<string>();
  const killAt = performance.now() + GRACE_MS;
  // A process that forks and exits during one listing can hide its child from it, so two must find nothing.
  for (let empty = 0, pause = 1; empty < 2; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const table = listing(processes.list());
    const members = trackers
      .flatMap((find) => find(table))
      .filter((entry) => !outOfReach.has(identity(entry)));
    // What starts during the grace may be the work's own clean-up, so only the first to be found are asked.
    const signal = performance.now() >= killAt ? 'SIGKILL' : seen.size === 0 ? 'SIGTERM' : 0;
    // Parents go first, or a script would see its command die and start the next.
    for (const entry of members.sort((a, b) => a.start - b.start || a.pid - b.pid)) {
      seen.add(identity(entry));
      if (!send(entry, signal)) outOfReach.add(identity(entry));
    }
    empty = members.length === 0 ? empty + 1 : 0;
    if (empty < 2) await sleep(empty ? 1 : pause);
  }
  return seen.size;
}

function identity(entry: ProcessEntry): string {
  return `${entry.pid} ${entry.start}`;
}

/** False if the process is another user's, as under sudo: waiting for that one would never end. */
function send(entry: ProcessEntry, signal: NodeJS.Signals | 0): boolean {
  try {
    process.kill(entry.pid, signal);
    // A stopped process cannot act on the request, and may have stopped since it was asked.
    if (entry.stopped) process.kill(entry.pid, 'SIGCONT');
    return true;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** The table, and the pids in it that are never part of a tree: this process and its ancestors. */
interface Listing {
  all: ProcessEntry[];
  ownPids: Set<number>;
}

function listing(all: ProcessEntry[]): Listing {
  const parents = new Map(all.map((entry) => [entry.pid, entry.parent]));
  const ownPids = new Set<number>();
  for (let pid: number | undefined = process.pid; pid && !ownPids.has(pid); pid = parents.get(pid)) {
    ownPids.add(pid);
  }
  return { all, ownPids };
}

/** Gives a tree's members in each new listing. It remembers them, since ending a parent cuts the trail. */
function tracker(tree: ProcessTree, age: Age): (table: Listing) => ProcessEntry[] {
  const earliest = tree.start - processes.startError;
  const isLeader = (entry: ProcessEntry): boolean =>
    entry.pid === tree.pid && entry.start >= earliest && entry.start <= tree.start;
  let known = new Set<string>();
  let sessions = new Set<number>(age === 'fresh' && tree.pid > 0 ? [tree.pid] : []);

  return ({ all, ownPids }) => {
    if (all.some((entry) => entry.pid === tree.pid && !isLeader(entry))) sessions.delete(tree.pid);
    const candidates = all.filter((entry) => entry.start >= earliest && !ownPids.has(entry.pid));
    // A server that was running already may be handed the marker by a client. Its session is not the tree's.
    const foreign = new Set(all.filter((entry) => entry.start < earliest).map((entry) => entry.session));
    const members = new Map<number, ProcessEntry>();
    const belongs = (entry: ProcessEntry): boolean =>
      isLeader(entry) ||
      known.has(identity(entry)) ||
      // On Windows the leader dies with its owner, and its children still name it as their parent.
      (entry.parent === tree.pid && sessions.has(tree.pid)) ||
      entry.start >= (members.get(entry.parent)?.start ?? Number.POSITIVE_INFINITY) ||
      (!foreign.has(entry.session) && (sessions.has(entry.session) || entry.carries(marker(tree.token))));

    for (let before = -1; members.size > before; ) {
      before = members.size;
      for (const entry of candidates) {
        if (members.has(entry.pid) || !belongs(entry)) continue;
        members.set(entry.pid, entry);
        sessions.add(entry.session);
      }
    }
    const found = [...members.values()];
    known = new Set(found.map(identity));
    // The number of a session that has emptied may be given to a stranger.
    sessions = new Set(found.map((entry) => entry.session));
    return found;
  };
}
