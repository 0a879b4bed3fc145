// What a stage's events leave behind that no rewind takes back.

import { doneBy } from '../../../compiler/kinds';
import type { Json } from '../../../compiler/plan';
import type { Usage } from '../../summary';
import type { Tree } from '../event-fields';
import type { RecheckEvent, RestoreEvent, StageEvent } from '../events';
import { gateOf } from '../requirements';
import { ancestorsOf, attemptOf, directoryOfRestore, nextAttemptNumber } from '../stage-queries';
import type { Directory, StageState } from '../stage-state';
import { type Checkpoint, type State, stageAt } from '../state';
import { update } from '../update';

type EventWithStage = StageEvent | RestoreEvent | RecheckEvent;

/** Called before the event moves its stage. */
export function applyPermanent(state: State, event: EventWithStage, position: number): void {
  applyBranch(state, event, position);
  if (event.stage === null) {
    if (event.type === 'restore-started') {
      addCheckpoint(state, {
        kind: 'rescue',
        stage: null,
        name: event.cause,
        tree: event.rescue,
        at: position,
      });
    }
    return;
  }
  const node = stageAt(state.progress, event.stage);
  applyCheckpoints(state, node, event, position);
  applyEffects(state, node, event, position);
  if (event.type === 'request-decided') {
    const { stage, by, via, ruling } = event;
    state.decided.set(event.request, {
      stage,
      by,
      via,
      ruling,
      criterion: node.attempt?.request?.shown.criterion,
    });
  } else if (event.type === 'requirements-read') {
    const attempt = state.attempts.findLast(({ stage }) => stage === node.path);
    if (attempt) attempt.gate = gateOf({ ...node, requirements: event.requirements });
  } else if (event.type === 'usage-reported') {
    if (event.report) state.usageReports.add(event.report);
    state.usage = added(state.usage, event.usage);
    for (const { path } of [node, ...ancestorsOf(node)])
      state.stageUsage.set(path, added(state.stageUsage.get(path) ?? {}, event.usage));
  }
}

function added(before: Usage, { cost, tokens }: Usage): Usage {
  return {
    ...before,
    ...(cost !== undefined && { cost: (before.cost ?? 0) + cost }),
    ...(tokens !== undefined && { tokens: (before.tokens ?? 0) + tokens }),
  };
}

function applyCheckpoints(state: State, node: StageState, event: EventWithStage, position: number): void {
  const { path: stage, directory, outerDirectory } = node;
  const add = (
    kind: Checkpoint['kind'],
    name: string | null,
    where: Directory,
    tree: Tree,
    at = position,
  ): void => {
    const trees = where.worktree ? { tree: state.progress.workspace.tree, isolated: tree } : { tree };
    addCheckpoint(state, { kind, stage, name, ...trees, at });
  };
  if (event.type === 'attempt-started') {
    const number = nextAttemptNumber(node);
    state.attemptIdentities.set(position, node.identity);
    state.attempts.push({ stage, number, position, gate: gateOf(node) });

    // Just before the start, so that an attempt made again has a folder of its own.
    if (doneBy(node.stage) !== 'instances')
      add('attempt', String(number), directory, directory.tree, state.tip.position);
  } else if (event.type === 'checkpoint-taken') {
    add('step', event.name, directory, event.tree);
  } else if (event.type === 'stage-finished' && event.status === 'passed') {
    add('stage', null, outerDirectory, event.ticks?.to ?? outerDirectory.tree);
  } else if (event.type === 'restore-started') {
    add('rescue', event.cause, directoryOfRestore(node, event), event.rescue);
  }
}

function applyEffects(
  { effects, failedBeforeEffect }: State,
  node: StageState,
  event: EventWithStage,
  at: number,
): void {
  const once = node.stage.effect === 'once';
  if (event.type === 'work-started' && once) effects.set(node.identity, {});
  if (event.type === 'work-started' && once) failedBeforeEffect.set(node.identity, node.failedFirst);
  // A result that is given again keeps the files of the time that the effect ran.
  const finish = (id: string, value: Json, from: Tree, to: Tree): void => {
    effects.set(id, { value, files: { from, to, at, ...effects.get(id)?.files } });
  };
  if (event.type === 'work-finished' && once && !event.failure)
    finish(node.identity, event.outputs, attemptOf(node).base, event.tree);
  // Work may fail after its effect, which a probe or a person then finds.
  if (event.type === 'work-finished' && once && event.failure && attemptOf(node).live)
    effects.set(node.identity, { files: { from: attemptOf(node).base, to: event.tree, at } });
  if (once && (event.type === 'work-started' || event.type === 'work-finished')) {
    const effect = effects.get(node.identity);
    // A failure to give a result again leaves the artifacts where they were.
    if (effect && (event.type === 'work-started' || !event.failure || attemptOf(node).live))
      effect.attempt = { stage: node.path, position: attemptOf(node).position };
  }
  if (event.type === 'step-started') effects.set(event.step, { files: { from: event.tree ?? null } });
  if (event.type === 'checkpoint-taken' && event.step?.once)
    finish(event.step.id, event.step.value, null, event.tree);
  if (event.type === 'request-decided' && event.ruling.kind === 'done') {
    const id = node.attempt?.request?.about ?? node.identity;
    effects.set(id, { ...effects.get(id), value: event.ruling.value });
  }
}

/** In the run's own worktree the work may have committed, so the branch must go back with the files. */
function applyBranch({ branch, location, progress }: State, event: EventWithStage, position: number): void {
  if (!branch || !location.worktree) return;
  if (event.type === 'head-moved') update(branch, { at: position, seen: event.head });
  if (event.type === 'git-used' && event.tip) branch.seen = event.tip;
  if (event.type !== 'restore-finished') return;
  const node = event.stage === null ? null : stageAt(progress, event.stage);
  const cause = node?.attempt?.restore?.cause;
  if (!node || (node.directory === progress.workspace && cause !== 'protect')) branch.at = null;
}

export function addCheckpoint(state: State, checkpoint: Omit<Checkpoint, 'id' | 'time'>): void {
  state.checkpoints.push({ id: `c${state.checkpoints.length + 1}`, time: state.updated, ...checkpoint });
}
