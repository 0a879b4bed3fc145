// Makes a scenario from a seed. Its work is deterministic, and safe to repeat wherever Pawl asks that of it.
import type { Stage } from '../../compiler/plan';
import { walkStages } from '../../compiler/stage-walk';
import { addGateOptions } from './gate-options';
import { addGuard, isGuardedSeed } from './guard-options';
import { addRechecks } from './proven';
import { Random } from './random';
import {
  COMMAND,
  cel,
  criterionOf,
  type Move,
  planOf,
  type Scenario,
  type Script,
  stageOf,
  TEXT,
} from './scenario';

/** What the stages of a list take from those around it. */
interface Setting {
  depth: number;
  reads: boolean;
  /** The nearest group that retries. */
  retrying?: string;
  /** Whether they are another pipeline's. */
  called?: boolean;
}

interface Draft {
  scenario: Scenario;
  random: Random;
  stage: Stage;
  script: Script;
  earlier: Stage[];
  setting: Setting;
  /** Whether the run has file checkpoints. */
  files: boolean;
}

const IDS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
/** Once a plan has this many stages, it gets no more groups and its lists end. */
const ENOUGH = 5;
/** Nesting multiplies, and a few long runs would take most of the time. So most plans are no larger than this. */
const USUAL_SIZE = 12;

/** Each construct, with how often a stage has it. They are applied in this order. */
const constructs: [number, (draft: Draft) => void][] = [
  [0.7, needs],
  [0.12, condition],
  [0.15, otherWork],
  [0.25, group],
  [0.45, workspace],
  [0.3, effect],
  [0.6, retry],
  [0.2, ({ stage }) => Object.assign(stage, { onFail: 'continue' })],
  [0.12, pause],
  [0.5, gate],
  [0.02, large],
  [1, work],
  [0.2, protect],
  [1, children],
  [0.17, series],
];

export function generate(seed: number): Scenario {
  const random = new Random(seed);
  const limit = random.chance(0.05) ? 4 * USUAL_SIZE : USUAL_SIZE;
  for (;;) {
    const scenario = drawScenario(random);
    if (sizeOf(scenario.plan.stages, scenario) > limit) continue;
    if (seed % 4 === 0) addGateOptions(scenario, new Random(seed, 9));
    if (seed % 3 !== 0) addRechecks(scenario, new Random(seed, 11), seed % 3 === 2);
    if (seed % 5 === 1) useWorktree(scenario, new Random(seed, 10));
    if (isGuardedSeed(seed)) addGuard(scenario, new Random(seed, 12));
    // With `runs: 0`, gc removes a run as soon as it has passed.
    scenario.plan.keep.runs = seed % 2;
    return scenario;
  }
}

/** Under `files: commit` Pawl's commits take the place of the work's, and an effect's commits are not made again. */
function useWorktree(scenario: Scenario, random: Random): void {
  const { plan, scripts } = scenario;
  scenario.worktree = plan.checkpoint.files !== 'none';
  for (const { stage } of plan.checkpoint.files === 'snapshot' ? walkStages(plan.stages) : []) {
    const { work } = scripts[stage.id];
    if (stage.work?.kind !== 'run' || stage.effect === 'once') continue;
    // Inside a step or a loop, or after the last of them, it is not repeated by work that goes on from a checkpoint.
    for (const move of work)
      if ('moves' in move && move.moves.length > 0 && random.chance(0.5)) move.moves.push({ kind: 'commit' });
    const last = work.findLastIndex(({ kind }) => ['write', 'step', 'loop', 'ask'].includes(kind));
    if (random.chance(0.7)) work.splice(last + 1, 0, { kind: 'commit' });
  }
}

/** Roughly how many commands and checkpoints an undisturbed run has. */
function sizeOf(stages: Stage[], scenario: Scenario): number {
  const sizes = stages.map(({ id, work, gate }) => {
    if (work?.kind === 'repeat') return 2 * sizeOf([work.instance], scenario);
    if (work?.kind === 'for-each' && 'items' in work.list)
      return work.list.items.length * sizeOf([work.instance], scenario);
    const { work: moves, criteria } = scenario.scripts[id];
    const inside = work?.kind === 'group' ? sizeOf(work.stages, scenario) : 1 + moves.length / 4;
    const attempts = Math.max(1, ...Object.values(criteria).map(({ from }) => from));
    return attempts * (inside + gate.length / 2);
  });
  return sizes.reduce((sum, size) => sum + size);
}

function drawScenario(random: Random): Scenario {
  const files = random.chance(0.1) ? 'none' : random.pick(['snapshot', 'commit'] as const);
  const isolation = { link: [], copy: [], setup: random.chance(0.3) ? COMMAND : null };
  const plan = planOf([], { checkpoint: { files, include: [], exclude: [] }, isolation });
  const scenario = {
    plan,
    scripts: {},
    patience: random.pick([0, 2, 4, 4]),
    jobs: random.pick([1, 2, 2, 4, 4]),
    contended: files !== 'none' && random.chance(0.12),
  };
  plan.stages = drawList(scenario, random, random.pick([1, 1, 2, 2, 2, 3, 3, 4]), { depth: 0, reads: false });
  plan.outputs = { result: { ...TEXT, value: [cel(`stages.${random.pick(plan.stages).id}.status`)] } };
  return scenario;
}

function drawList(scenario: Scenario, random: Random, length: number, setting: Setting): Stage[] {
  const stages: Stage[] = [];
  do stages.push(drawStage(scenario, random, stages, setting));
  while (stages.length < length && Object.keys(scenario.scripts).length < ENOUGH);
  return stages;
}

/** Adds the stage's script to the scenario. */
export function drawStage(scenario: Scenario, random: Random, earlier: Stage[], setting: Setting): Stage {
  const stage = stageOf(IDS[Object.keys(scenario.scripts).length]);
  const script = { work: [], criteria: {} };
  scenario.scripts[stage.id] = script;
  if (setting.reads) stage.workspace = 'read';
  if (setting.called) stage.env.GIVEN = [cel('inputs.given')];
  const files = scenario.plan.checkpoint.files !== 'none';
  const draft = { scenario, random, stage, script, earlier, setting, files };
  for (const [share, add] of constructs) if (random.chance(share)) add(draft);
  return draft.stage;
}

/** The first attempt at which something goes well. */
function luck(random: Random): number {
  return random.pick([1, 1, 1, 1, 2, 2, 3]);
}

function needs({ random, stage, earlier }: Draft): void {
  const needed = earlier.filter(() => random.chance(0.6));
  stage.needs = needed.map(({ id }) => id);
  for (const { id, outputs } of needed) {
    if (outputs.value) stage.env[`FROM_${id}`] = [cel(`stages.${id}.outputs.value`)];
  }
}

function condition({ random, stage }: Draft): void {
  const need = random.pick(stage.needs);
  stage.if = cel(need ? `stages.${need}.status ${random.pick(['==', '!='])} "passed"` : 'false');
}

function otherWork(draft: Draft): void {
  if (draft.random.chance(0.6)) {
    draft.stage.work = { kind: 'ask', message: ['Which?'] };
  } else {
    Object.assign(draft.stage, { work: null, outputs: {} });
    gate(draft);
  }
}

function group({ scenario, random, stage, setting }: Draft): void {
  if (stage.work?.kind !== 'run' || setting.depth > 2 || Object.keys(scenario.scripts).length >= ENOUGH)
    return;
  const call = { inputs: { given: TEXT }, with: { given: { template: [cel('stage.path')] } } };
  stage.work = { kind: 'group', stages: [], values: {}, call: random.chance(0.3) ? call : null };
}

function children({ scenario, random, stage, setting }: Draft): void {
  const { id, work, workspace, retry } = stage;
  if (work?.kind !== 'group') return;
  work.stages = drawList(scenario, random, random.pick([1, 2, 2, 3]), {
    depth: setting.depth + 1,
    reads: workspace === 'read',
    retrying: retry.attempts > 1 ? id : setting.retrying,
    called: setting.called || work.call !== null,
  });
  const source = random.pick(work.stages);
  work.values.value = [cel(`stages.${source.id}.${source.outputs.value ? 'outputs.value' : 'status'}`)];
}

/** Makes the stage the instance of a `for-each` or a `repeat`. */
function series(draft: Draft): void {
  const { random, stage } = draft;
  const instance = { ...stage, needs: [], if: null, env: { ...stage.env, INDEX: [cel('index')] } };
  const { id, needs, onFail } = stage;
  draft.stage = stageOf(id, { needs, if: stage.if, onFail, outputs: {} });
  if (random.chance(0.35)) {
    const until = cel(`index >= ${random.pick([0, 1, 1, 2])}`);
    draft.stage.work = { kind: 'repeat', until, max: random.pick([1, 2, 3, 3]), instance };
    draft.stage.outputs = stage.outputs;
    return;
  }
  const scalars = random.chance(0.7);
  const items = [1, 2, 3]
    .slice(0, random.pick([0, 1, 2, 2, 2, 2, 3]))
    .map((literal) => (scalars ? { literal } : { items: [{ literal }] }));
  draft.stage.work = { kind: 'for-each', list: { items }, parallel: 1 + random.below(3), instance };
}

function workspace({ random, stage, setting, files }: Draft): void {
  if (setting.reads) return;
  const isolates = files && ['run', 'group'].includes(stage.work?.kind) && random.chance(0.65);
  stage.workspace = isolates ? 'isolated' : 'read';
}

function effect({ random, stage, script }: Draft): void {
  if (stage.work?.kind !== 'run') return;
  stage.effect = random.pick(['idempotent', 'once', 'once']);
  if (stage.effect === 'once' && random.chance(0.6)) stage.probe = COMMAND;
  script.blindProbe = random.chance(0.2);
}

function retry({ random, stage, files }: Draft): void {
  if (stage.effect === 'once') return;
  stage.env[`TRY_${stage.id}`] = [cel('attempt')];
  stage.retry = {
    attempts: 2 + random.below(2),
    delayMs: random.pick([0, 0, 5000]),
    backoff: random.pick([1, 2]),
    files: files && random.chance(0.4) ? 'restore' : 'keep',
  };
}

function pause({ random, stage }: Draft): void {
  stage.pause = (['after-stage', 'after-model', 'after-tools'] as const).filter(() => random.chance(0.6));
}

function gate({ random, stage, script }: Draft): void {
  for (let count = 1 + random.below(3); count > 0; count--) {
    const id = `g${stage.gate.length}`;
    script.criteria[id] = { from: luck(random), writes: random.chance(0.4) };
    stage.gate.push(
      criterionOf(id, random.pick(['expect', 'run', 'run', 'approve']), script.criteria[id].from),
    );
  }
}

function large({ stage, script }: Draft): void {
  if (stage.work?.kind !== 'run') return;
  script.large = true;
  stage.outputs.large = { ...TEXT, default: '' };
}

function work({ scenario, random, stage, script, setting, files }: Draft): void {
  if (stage.work?.kind !== 'run') return;
  // An append shows a restore that was missed, so it is used wherever one is promised.
  const change = (file: string): Move => ({ kind: files ? 'append' : 'write', file });
  const moves = script.work;
  moves.push({ kind: 'write', file: 'top' });
  if (random.chance(0.5)) {
    moves.push(change('log'), { kind: random.pick(['write', 'remove']), file: 'other' }, change('log'));
  } else {
    for (let count = random.below(4); count > 0; count--) {
      const [name, once] = [`s${count}`, random.chance(0.4)];
      const before = random.chance(0.15) ? 2 : 1;
      moves.push({ kind: 'step', name, once, before, moves: once ? [] : [change('log')] });
    }
    const insert = (move: Move) => moves.splice(1 + random.below(moves.length), 0, move);
    const position = random.pick([null, 'after-model', 'after-tools']);
    if (random.chance(0.5))
      insert({ kind: 'loop', rounds: 1 + random.below(3), position, moves: [change('loop')] });
    if (random.chance(0.3)) insert({ kind: 'ask', key: 'colour' });
  }
  if (scenario.contended && random.chance(0.7)) moves.push({ kind: 'contend' });
  if (setting.retrying && random.chance(0.25))
    moves.push({ kind: 'fail-group', variable: `TRY_${setting.retrying}` });
  if (random.chance(0.3))
    moves.push({ kind: random.pick(['fail', 'fail', 'give-up']), before: luck(random) });
  if (stage.effect !== 'none') moves.push({ kind: 'effect' });
  if (stage.effect !== 'none' && random.chance(0.15)) moves.push({ kind: 'fail', before: 2 });
}

function protect({ random, stage, script, files }: Draft): void {
  if (!files || stage.work?.kind !== 'run') return;
  stage.protect = ['locked', 'guarded'];
  if (stage.workspace !== 'read') script.work.unshift({ kind: 'tamper', before: luck(random) });
}
