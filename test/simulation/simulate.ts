// Runs one seed's scenario undisturbed, and then under faults and meddling.

import { walkStages } from '../../compiler/stage-walk';
import { difference } from './audit';
import { type Contents, PERSONS_FILES } from './files';
import { generate } from './generate';
import type { Fault, Faults } from './machine';
import { Breach } from './oracle';
import { isInside, parentOf } from './paths';
import { Pawl } from './pawl';
import { Person } from './person';
import { Random } from './random';
import type { Scenario } from './scenario';
import { FakeStore } from './store';

const FAULTS: Fault[] = ['kill', 'power-loss', 'error'];

export class SeedFailure extends Error {
  constructor(
    seed: number,
    override readonly cause: Error,
    readonly trace: string[],
  ) {
    super(`Seed ${seed}: ${cause.message}\nTo replay it: npm run simulate -- --from ${seed} --seeds 1`);
  }
}

export interface Tally {
  runs: number;
  /** The disturbed runs whose result had to be that of the undisturbed one. */
  compared: number;
  faults: number;
}

interface Result {
  status: string;
  stages: Record<string, { status: string }>;
  files: Contents;
}

export async function simulate(
  seed: number,
  tally: Tally = { runs: 0, compared: 0, faults: 0 },
): Promise<void> {
  const scenario = generate(seed);
  let raced = scenario.contended || hidesFailure(scenario);
  let stream = 0;
  const live = async (faults: Faults, whims: number, haste: number, expected?: Result) => {
    const pawl = new Pawl(scenario, new FakeStore(new Random(seed, ++stream)));
    pawl.machine.faults = faults;
    const person = new Person(pawl, whims, haste);
    try {
      const { status, outputs, stages } = await person.finish();
      if (expected) pawl.store.runs[0]?.losePower();
      const files = Object.fromEntries(
        Object.entries(pawl.files.now).filter(([path]) => !PERSONS_FILES.includes(path)),
      );
      const ends = stages.map(({ id, status, attempts, outputs }) => [id, { status, attempts, outputs }]);
      const effects = [...pawl.world.effects.keys()].sort();
      const result = { status, outputs, stages: Object.fromEntries(ends), files, effects };
      raced ||= pawl.oracle.raced;
      const comparable = expected && person.comparable && !raced;
      const differs =
        comparable && difference(settled(expected, result), settled(result, expected), new Set());
      if (differs) throw new Breach('result', `they differ at ${differs}`);
      tally.runs++;
      tally.compared += Number(Boolean(comparable));
      tally.faults += pawl.machine.trace.filter(
        (line) => line.startsWith('!!') && line.includes(' at '),
      ).length;
      return { result, operations: pawl.machine.operations };
    } catch (error) {
      throw new SeedFailure(seed, error as Error, pawl.machine.trace);
    }
  };

  const sweeps = seed % 200 === 0;
  const { result, operations } = await live(() => undefined, 0, sweeps ? 0 : 1);
  const random = new Random(seed, -1);
  await live(storm(random, operations), random.pick([0, 2, 4, 8]), random.pick([0, 0.5, 0.8]), result);
  if (!sweeps || operations > 150) return;
  for (let at = 0; at < operations; at++) {
    const fault = random.pick(FAULTS);
    await live((label, index) => (index === at ? fitted(fault, label) : undefined), 0, 0, result);
  }
}

/** How far the other stages have come when one fails the run depends on their order, but not what they made. */
function settled(result: Result, other: Result): object {
  if (result.status !== 'failed') return result;
  const passed = Object.keys(result.stages).filter(
    (path) => !parentOf(path) && [result, other].every(({ stages }) => stages[path].status === 'passed'),
  );
  const within = ([path]: [string, unknown]) =>
    passed.some((stage) => path === stage || isInside(path, stage));
  const [stages, files] = [result.stages, result.files].map((all) =>
    Object.fromEntries(Object.entries(all).filter(within)),
  );
  return { status: result.status, stages, files };
}

/** A few faults anywhere, each likely to be followed by another during its recovery. */
export function storm(random: Random, operations: number): Faults {
  let left = random.below(7);
  let next = random.below(operations);
  return (label, index) => {
    if (left === 0 || index < next) return undefined;
    left--;
    next = index + 1 + random.below(random.chance(0.5) ? 12 : operations / 2);
    return fitted(random.pick(FAULTS), label);
  };
}

function fitted(fault: Fault, label: string): Fault {
  return fault === 'error' && !/^(open|write|truncate|sync|mkdir|rename)/.test(label) ? 'kill' : fault;
}

/** `once` work that fails after its effect is found to have happened, if a crash hides the failure. */
function hidesFailure({ plan, scripts }: Scenario): boolean {
  return [...walkStages(plan.stages)].some(
    ({ stage: { id, effect } }) => effect === 'once' && scripts[id].work.at(-1)?.kind === 'fail',
  );
}
