// Makes a scenario from a seed. Its work is deterministic, and safe to repeat wherever Pawl asks that of it.
import type { Stage } from '../../compiler/plan';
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

interface Draft {
  random: Random;
  stage: Stage;
  script: Script;
  earlier: Stage[];
  /** Whether the run has file checkpoints. */
  files: boolean;
}

/** Each construct, with how often a stage has it. They are applied in this order. */
const constructs: [number, (draft: Draft) => void][] = [
  [0.8, needs],
  [0.2, condition],
  [0.2, otherWork],
  [0.4, effect],
  [0.6, retry],
  [0.2, ({ stage }) => Object.assign(stage, { onFail: 'continue' })],
  [0.2, pause],
  [0.6, gate],
  [0.04, large],
  [1, work],
  [0.2, protect],
];

export function generate(seed: number): Scenario {
  const random = new Random(seed);
  const files = random.chance(0.85);
  const stages: Stage[] = [];
  const scripts: Scenario['scripts'] = {};
  for (const id of 'abcde'.slice(0, random.pick([1, 2, 2, 3, 3, 4, 5]))) {
    const draft = { random, stage: stageOf(id), script: { work: [], criteria: {} }, earlier: stages, files };
    for (const [share, add] of constructs) if (random.chance(share)) add(draft);
    stages.push(draft.stage);
    scripts[id] = draft.script;
  }
  const outputs = { result: { ...TEXT, value: [cel(`stages.${random.pick(stages).id}.status`)] } };
  const plan = planOf(stages, { outputs, checkpoint: { files: files ? 'snapshot' : 'none' } });
  return { plan, scripts, patience: random.pick([0, 2, 4, 4]) };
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

function effect({ random, stage, script }: Draft): void {
  if (stage.work?.kind !== 'run') return;
  stage.effect = random.pick(['idempotent', 'once', 'once']);
  if (stage.effect === 'once' && random.chance(0.6)) stage.probe = COMMAND;
  script.blindProbe = random.chance(0.2);
}

function retry({ random, stage, files }: Draft): void {
  if (stage.effect === 'once') return;
  stage.env.TRY = [cel('attempt')];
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

function work({ random, stage, script, files }: Draft): void {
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
  if (random.chance(0.4))
    moves.push({ kind: random.pick(['fail', 'fail', 'give-up']), before: luck(random) });
  if (stage.effect !== 'none') moves.push({ kind: 'effect' });
  if (stage.effect !== 'none' && random.chance(0.15)) moves.push({ kind: 'fail', before: 2 });
}

function protect({ random, stage, script, files }: Draft): void {
  if (!files || stage.work?.kind !== 'run') return;
  stage.protect = ['locked'];
  script.work.unshift({ kind: 'tamper', before: luck(random) });
}
