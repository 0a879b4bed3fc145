// Gives a scenario a project, and its stages guards, gates that run the tests, and work that changes those.
import type { Stage } from '../../compiler/plan';
import { walkStages } from '../../compiler/stage-walk';
import { DISHONEST, FEATURES, firstProject, HONEST } from './project';
import type { Random } from './random';
import { cel, criterionOf, type Scenario } from './scenario';

export const SUITE = { script: 'suite' };
const TOOL_KINDS = [
  'read',
  'edit',
  'delete',
  'move',
  'search',
  'execute',
  'think',
  'fetch',
  'switch_mode',
  'other',
];
export const JUDGE = {
  name: 'judge',
  preset: null,
  command: [['judge']],
  protocol: 'stdin',
  model: null,
  env: {},
  mcp: {},
  permissions: Object.fromEntries(TOOL_KINDS.map((kind) => [kind, 'allow'])),
  waitMs: 0,
  fallback: null,
};
const MODES = ['ask', 'ask', 'ask', 'judge', 'judge', 'fail', 'fail', 'warn', 'off'] as const;

export function isGuardedSeed(seed: number): boolean {
  return seed % 7 >= 5;
}

export function addGuard(scenario: Scenario, random: Random): void {
  const { plan, scripts } = scenario;
  if (plan.checkpoint.files === 'none') return;
  const hasFailure = random.chance(0.2);
  const honest = random.chance(0.2);
  scenario.project = firstProject(hasFailure);
  // All stages share the project, so only a fixed order gives a fixed result.
  if (random.chance(0.5)) putInOrder(plan.stages);
  else scenario.contended = true;

  for (const { stage } of walkStages(plan.stages)) {
    if (stage.work && 'instance' in stage.work) continue;
    const script = scripts[stage.id];
    const mode = random.pick(MODES);
    stage.guard = { mode, judge: mode === 'judge' ? JUDGE : null, paths: [], written: true };
    script.consents = random.chance(0.5);
    const addCriterion = (evidence, rest = {}) => {
      const id = `g${stage.gate.length}`;
      script.criteria[id] = { from: 1 };
      stage.gate.push({ ...criterionOf(id, 'run', 1), evidence, ...rest });
    };
    const tests = (match = null) => {
      const baseline = hasFailure || random.chance(0.2);
      return { kind: 'tests', command: SUITE, report: null, match, baseline };
    };
    if (random.chance(0.75))
      addCriterion(hasFailure || random.chance(0.6) ? tests() : { kind: 'run', command: SUITE });
    if (random.chance(0.2)) addCriterion({ kind: 'judge', agent: JUDGE });
    if (stage.work?.kind === 'group' && random.chance(0.4)) {
      stage.retry = { ...stage.retry, attempts: 3, files: random.pick(['keep', 'restore']) };
      addCriterion({ kind: 'expect', expression: cel('attempt >= 2') });
      stage.env[`TRY_${stage.id}`] = [cel('attempt')];
    }
    // The files of `once` work come back with its result, whatever a guard has put back.
    if (stage.work?.kind !== 'run' || stage.workspace === 'read' || stage.effect === 'once') continue;
    for (let count = random.pick([0, 1, 1, 1, 2]); count > 0; count--) {
      const how = random.pick(honest || random.chance(0.4) ? HONEST : DISHONEST);
      const [feature, before] = [random.pick(FEATURES), random.pick([2, 2, 3])];
      script.work.splice(1, 0, { kind: 'project', how, feature, before });
      if (['new-file', 'extend', 'vacuous'].includes(how) && random.chance(0.5))
        addCriterion(tests(['new ', cel('stage.path'), ';']), { failsFirst: random.chance(0.7) });
    }
  }
}

function putInOrder(list: Stage[]): void {
  for (const [index, stage] of list.entries()) {
    if (index > 0) stage.needs = [...new Set([...stage.needs, list[index - 1].id])];
    const { work } = stage;
    if (work?.kind === 'for-each') work.parallel = 1;
    if (work) putInOrder('instance' in work ? [work.instance] : (work.stages ?? []));
  }
}
