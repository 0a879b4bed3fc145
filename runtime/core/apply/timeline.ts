// The stages' progress is a fold of one line of moments. A rewind starts a new line from an old moment.

import { holdsLock, newDirectory } from '../directory-locks';
import type { Tree } from '../event-fields';
import { newRechecks } from '../proofs';
import { directoryOfRestore, worktreeOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { Moment, Progress, State } from '../state';
import { noteStaleTicks } from '../ticks';
import { update } from '../update';
import { timeStages } from '../working-time';
import { setMembers } from './plan-change';
import { applyRecheck, noteForRechecks } from './recheck-events';
import { applyNote, applyRedo } from './redo-events';
import { applyEdits, applyRestore } from './restore-events';
import { applyToStage } from './stage-events';
import { emptyList, membersOf, requeue } from './stage-list';
import { replaceWorktree } from './worktree-events';

/** From the start of the run to that moment. */
export function momentsUpTo(last: Moment): Moment[] {
  const line: Moment[] = [];
  for (let moment: Moment | null = last; moment; moment = moment.parent) line.push(moment);
  return line.reverse();
}

export function replay(last: Moment): Progress {
  const progress: Progress = {
    list: emptyList(null),
    byPath: new Map(),
    running: new Set(),
    stopped: new Set(),
    reopened: new Set(),
    instances: 0,
    requirementsFiles: new Set(),
    changedSources: new Map(),
    workspace: newDirectory(null),
    branch: null,
    restore: null,
    failedOn: new Map(),
    agentWork: new Map(),
    rechecks: newRechecks(),
    results: new Map(),
    resolved: new Map(),
    failedFirst: new Map(),
    startingTests: new Map(),
    testLists: new Map(),
    staleTicks: [],
    messages: new Map(),
    redone: new Map(),
    edits: { arrivals: 0, byDirectory: new Map() },
  };
  for (const moment of momentsUpTo(last)) applyToProgress(progress, moment);
  return progress;
}

export function applyToProgress(progress: Progress, moment: Moment): void {
  const { event, plan } = moment;
  noteForRechecks(progress, moment);
  switch (event.type) {
    case 'run-started':
      update(progress.workspace, {
        tree: event.tree,
        savedAt: event.time,
        stale: plan.hooks.start !== null || plan.isolation.setup !== null,
      });
      setMembers(progress, progress.list, membersOf(plan.stages, null));
      break;
    case 'plan-changed':
      setMembers(progress, progress.list, membersOf(plan.stages, null));
      break;
    case 'run-rewound':
      // Only for a new plan, since refilling the queue would change the order of the stages that are ready.
      if (plan !== moment.parent?.plan) setMembers(progress, progress.list, membersOf(plan.stages, null));
      applyRewind(progress, event.tree, moment);
      break;
    case 'result-reached':
      progress.branch = {
        position: moment.position,
        time: event.time,
        parent: progress.branch,
        stage: null,
        ...event.commit,
      };
      break;
    case 'run-rested':
      for (const node of progress.stopped) node.stop = 'reported';
      break;
    case 'restore-started':
    case 'restore-finished':
    case 'restore-waived':
      applyRestore(progress, event);
      break;
    case 'workspace-saved':
    case 'recheck-started':
    case 'recheck-judged':
    case 'recheck-limited':
    case 'recheck-waited':
    case 'recheck-finished':
      applyRecheck(progress, event, moment.position);
      break;
    case 'redo-ordered':
      noteStaleTicks(progress, event);
      applyRedo(progress, event, moment);
      break;
    case 'ticks-cleared':
      progress.staleTicks = [];
      break;
    case 'note-given':
      applyNote(progress, event);
      break;
    case 'edits-found':
      applyEdits(progress, event);
      break;
    default:
      applyToStage(progress, event, moment);
  }
  timeStages(progress, moment);
}

/** Makes replayed stages fit to resume after a rewind: nothing is running, and nobody is being asked. */
function applyRewind(progress: Progress, tree: Tree, moment: Moment): void {
  progress.workspace.tree = tree;
  progress.restore = tree ? { cause: 'rewind', tree } : null;
  const last = moment.parent?.event;
  const rescued =
    last?.type === 'restore-started' && last.stage !== null ? progress.byPath.get(last.stage) : undefined;
  if (rescued && last?.type === 'restore-started') directoryOfRestore(rescued, last).tree = last.rescue;
  for (const node of [...progress.running]) rewindStage(progress, node, moment);
}

function rewindStage(progress: Progress, node: StageState, { clock }: Moment): void {
  const { attempt } = node;
  const worktree = worktreeOf(node);
  // The worktree on disk has later files, so another is built from this moment's trees.
  if (worktree?.id)
    update(worktree, {
      id: null,
      from: worktree.origin ?? worktree.from,
      built: false,
      open: false,
      worker: null,
    });
  if (!attempt) {
    // A stage that is being done again already had changes at that moment.
    replaceWorktree(node, node.redone?.directory ? 'keep' : 'drop');
    requeue(progress, node);
    return;
  }
  // What a probe or a person said of an effect was about one start, which may since have been made.
  // An agent's conversation has gone on past this moment.
  update(attempt, { live: false, probed: null, redo: [], request: null, clock, conversation: null });
  if (holdsLock(node)) attempt.resumeTree = node.directory.tree;
  if (attempt.restore?.cause === 'resume' || attempt.restore?.cause === 'recheck') attempt.restore = null;
  if (attempt.work && !attempt.ending && !attempt.merge && !attempt.restore?.from)
    attempt.staleVerdicts = 'reopened';
}

/** Where the run stood, and its files, just before the stage began. */
export function beforeStage(state: State, node: StageState): { to: number; tree: Tree } | undefined {
  const before = node.entry === null ? undefined : state.moments.get(node.entry)?.parent;
  if (!before) return undefined;
  // What a person edited just before it is first seen when it starts.
  const first = state.checkpoints.find(
    ({ kind, stage, at }) => kind === 'attempt' && stage === node.path && at >= before.position,
  );
  const held = node.hold && node.directory === state.progress.workspace;
  return { to: before.position, tree: held && first ? first.tree : before.tree };
}
