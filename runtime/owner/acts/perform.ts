// Carries out what `decide` asked for, and records what came of it.

import type { Act, ActOf } from '../../core/actions';
import { stageAt } from '../../core/state';
import { recordLiveEdits } from '../files/edits';
import type { ActContext } from './act-context';
import { moveBranch } from './branch';
import { check, judge } from './check';
import { withFileNotes } from './file-notes';
import { compare, judgeChecks, listTests, secondCheck } from './guard';
import { merge } from './merge';
import { afterClaim, push } from './push';
import { recheck, saveWorkspace } from './recheck';
import { pinRequirements } from './requirements';
import { restore } from './restore';
import { recordGitUse, snapshot } from './snapshot';
import { tick, untick } from './ticks';
import { conclude, probe, prompt, work } from './work';
import { isolate } from './worktree';

const LOOK_AT_CLOCK_MS = 60_000;

type Performer<A extends Act> = (act: A, context: ActContext) => Promise<void>;

const performers: { [T in Act['type']]: Performer<ActOf<T>> } = {
  work: afterClaim(notingFiles(watchingGit(work))),
  prompt: afterClaim(notingFiles(watchingGit(prompt))),
  judge: watchingGit(judge),
  probe: watchingGit(probe),
  conclude,
  push,
  check: watchingGit(check),
  'list-tests': watchingGit(listTests),
  compare,
  'second-check': watchingGit(secondCheck),
  'judge-checks': watchingGit(judgeChecks),
  requirements: pinRequirements,
  async restore(act, { recorder, world }) {
    const directory = act.worktree === null ? world.workspace : world.worktrees.runner(act.worktree);
    const merging =
      act.cause === 'merge' && act.stage !== null && stageAt(recorder.state.progress, act.stage);
    const carry = merging && (await world.worktrees.prepareCarry(merging));
    await restore(act, { recorder, directory });
    // Before the restore's end is on disk, so that a resume does both again.
    if (carry) carry();
  },
  recheck,
  'save-workspace': saveWorkspace,
  isolate,
  merge,
  tick,
  untick,
  branch: moveBranch,

  async snapshot({ stage, of }, context) {
    const tree = await snapshot(context, stage, of);
    await recordLiveEdits(context, stageAt(context.recorder.state.progress, stage)[of], tree);
    context.recorder.record({ type: of === 'directory' ? 'files-saved' : 'place-saved', stage, tree });
  },

  async 'wait-out'({ stage, agent, until, recheck }, { recorder, world, signal }) {
    // A limit passes by the wall clock, also while the machine sleeps, which no timer counts.
    while (recorder.now() < until && !signal.aborted)
      await world.sleep(Math.min(until - recorder.now(), LOOK_AT_CLOCK_MS), signal);
    if (signal.aborted) return;
    recorder.record(
      recheck || stage === null
        ? { type: 'recheck-waited', stage, agent }
        : { type: 'limit-waited', stage, agent },
    );
  },

  async delay({ stage, since, ms }, { recorder, world, signal }) {
    // Time while nobody owned the run counts. A clock that was set back does not lengthen the wait.
    await world.sleep(Math.max(0, Math.min(ms, since + ms - recorder.now())), signal);
    if (!signal.aborted) recorder.record({ type: 'delay-elapsed', stage });
  },
};

export function perform(act: Act, context: ActContext): Promise<void> {
  const { workers } = context.world;
  const done = (performers[act.type] as Performer<Act>)(act, context);
  return workers ? done.then(() => workers.afterAct(act.stage)) : done;
}

function notingFiles<A extends Act & { stage: string }>(performer: Performer<A>): Performer<A> {
  return (act, context) => withFileNotes(act, context, () => performer(act, context));
}

/** For an act that runs the user's commands. One that is cut short may have used git too. */
function watchingGit<A extends Act & { stage: string }>(performer: Performer<A>): Performer<A> {
  return async (act, context) => {
    const { git, workers } = context.world;
    if (!git || workers?.has(act.stage)) return performer(act, context);
    await git.begin(act.stage);
    try {
      await performer(act, context);
      await recordGitUse(context, act.stage);
    } finally {
      git.end(act.stage);
    }
  };
}
