// Two clones race to resume one shared run, over `git daemon`, with a new run for each round.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ORIGIN, sharedProject } from '../support/shared';

const PIPELINE = `
stages:
  - { id: prepare, run: "true" }
  - { id: pay, effect: once, run: trace "$PAWL_RUN_ID $PWD" }
`;

/** Gives how often each clone did the effect, and how the other one ended. */
export async function raceClones(rounds: number) {
  const { home, clone } = await sharedProject(PIPELINE);
  const racers = [clone(), clone()];
  const tally = { first: 0, second: 0, 'swap-lost': 0, 'running-elsewhere': 0, passed: 0, 'in-doubt': 0 };
  for (let round = 0; round < rounds; round++) {
    const id = `r${round}`;
    await home.json(3, 'run', '--id', id, '--until', 'prepare', ...ORIGIN);
    // In every third round each may take the run from the other, at any point of its way to the effect.
    const flags = round % 3 === 2 ? ['--take-over'] : [];
    const late = randomInt(2);
    const results = await Promise.all(
      racers.map(async (racer, at) => {
        if (at === late) await sleep(randomInt(flags.length > 0 ? 800 : 100));
        return racer.pawl('resume', id, '--json', ...flags, ...ORIGIN);
      }),
    );
    const said = results.map(({ all }) => all).join('\n');
    const ends = results.map(({ code, json }) =>
      code === 4 ? json.error.code : (json.waiting?.[0]?.kind ?? json.status),
    );
    const effects = () => home.trace.filter((line) => line.startsWith(`${id} `));
    for (const end of ends) assert.ok(end in tally, said);
    // An effect whose start was pushed just before a take-over is put to a person, who looks and says.
    const doubting = racers[ends.indexOf('in-doubt')];
    await doubting?.json(0, 'resolve', id, effects().length > 0 ? '--done' : '--redo');
    assert.equal(effects().length, 1, said);
    assert.ok(doubting || ends.includes('passed'), said);
    tally[effects()[0].endsWith(racers[0].dir) ? 'first' : 'second']++;
    tally[doubting ? 'in-doubt' : (ends.find((end) => end !== 'passed') ?? 'passed')]++;
  }
  return tally;
}
