// The stages' progress is a fold of one line of moments. A rewind starts a new line from an old moment.
import { adopt } from './adopt';
import { advance } from './advance';
import type { Tree } from './events';
import { emptyList, requeue } from './list';
import { advanceRestore } from './restores';
import type { Moment, Progress, StageState, State } from './state';

/** From the start of the run to that moment. */
export function lineOf(last: Moment): Moment[] {
  const line: Moment[] = [];
  for (let moment: Moment | null = last; moment; moment = moment.parent) line.push(moment);
  return line.reverse();
}

export function replay(last: Moment): Progress {
  const place = { tree: null, stale: false };
  const progress: Progress = {
    list: emptyList(),
    byPath: new Map(),
    place,
    restore: null,
    results: new Map(),
  };
  for (const moment of lineOf(last)) move(progress, moment);
  return progress;
}

export function move(progress: Progress, { event, position, plan, parent }: Moment): void {
  switch (event.type) {
    case 'run-started':
      Object.assign(progress.place, { tree: event.tree, stale: plan.hooks.start !== null });
      adopt(progress, plan);
      break;
    case 'plan-changed':
      adopt(progress, plan);
      break;
    case 'run-rewound':
      // Adopting fills the queue afresh, which would change the order of the stages that are ready.
      if (plan !== parent?.plan) adopt(progress, plan);
      land(progress, event.tree);
      break;
    case 'restore-started':
    case 'restore-finished':
    case 'restore-waived':
      advanceRestore(progress, event);
      break;
    default:
      advance(progress, event, position);
  }
}

/** Leaves replayed stages as a rewind finds them: nothing is running, and nobody is being asked. */
function land(progress: Progress, tree: Tree): void {
  progress.place.tree = tree;
  progress.restore = tree ? { cause: 'rewind', tree } : null;
  for (const node of [...progress.list.running]) landStage(node, tree);
}

function landStage(node: StageState, tree: Tree): void {
  const { attempt } = node;
  if (!attempt) {
    requeue(node);
    return;
  }
  // What a probe or a person said of an effect was about one start, which may since have been made.
  Object.assign(attempt, { live: false, probed: null, redo: [], request: null, anchor: tree });
  if (attempt.restore?.cause === 'resume') attempt.restore = null;
  if (attempt.work && !attempt.ending) attempt.recheck = 'reopened';
}

/** Where the run stood, and its files, just before the stage last began. */
export function beforeStage(state: State, node: StageState): { to: number; tree: Tree } | undefined {
  // A stage that was skipped, or whose `if` failed, has only its finish.
  const entry = node.started === null ? 'stage-finished' : 'stage-started';
  const moment = lineOf(state.tip).findLast(({ event }) => event.type === entry && event.stage === node.path);
  if (node.status === 'pending' || !moment?.parent) return undefined;
  return { to: moment.parent.position, tree: node.base ?? moment.parent.tree };
}
