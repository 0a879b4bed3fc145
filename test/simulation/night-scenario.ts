// Turns a seed's scenario into a night: agents do some of its work and judge some, and they run into limits.
import type { Agent } from '../../compiler/plan';
import { walkStages } from '../../compiler/stage-walk';
import { generate } from './generate';
import { JUDGE } from './guard-options';
import { Random } from './random';
import { criterionOf, type Scenario } from './scenario';

/** What an agent can do. It keeps its files when it is stopped, so it must not append. */
const AGENTS_MOVES = ['write', 'remove', 'tamper', 'fail', 'fail-group', 'effect'];

export function generateNight(seed: number): Scenario {
  const scenario = generate(seed);
  const random = new Random(seed, 21);
  const agentOf = (name: string, fallback: Agent | null) =>
    ({
      ...JUDGE,
      name,
      command: [['agent']],
      protocol: random.pick(['acp', 'stdin']),
      waitMs: random.pick([0, 5000, 3_600_000, 3_600_000]),
      fallback,
    }) as Agent;
  const agent = agentOf('first', random.chance(0.5) ? agentOf('second', null) : null);
  for (const { stage } of scenario.project ? [] : walkStages(scenario.plan.stages)) {
    if (stage.work?.kind !== 'run') continue;
    const script = scenario.scripts[stage.id];
    if (random.chance(0.25)) {
      script.criteria.judged = { from: 1 };
      const evidence = { kind: 'judge', agent } as const;
      stage.gate.push({ ...criterionOf('judged', 'run', 1), evidence, recheck: random.chance(0.7) });
    }
    if (random.chance(0.5)) continue;
    stage.work = { kind: 'prompt', text: ['Work.'], readsFeedback: false, agent };
    script.work = script.work.filter(({ kind }) => AGENTS_MOVES.includes(kind));
  }
  return scenario;
}
