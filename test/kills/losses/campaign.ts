// Kills runs that share their files with a person, and looks for every byte that was written.
import { seeded } from '../random';
import { Tally } from '../tally';
import type { Scenario } from './scenarios';
import { Site } from './site';
import { Trial } from './trial';

const KILLS_PER_TRIAL = 16;

export async function campaign(scenario: Scenario, kills: number, seed: number) {
  const tally = new Tally();
  while (tally.kills < kills) {
    const site = new Site(scenario);
    const limit = Math.min(kills, tally.kills + KILLS_PER_TRIAL);
    try {
      await new Trial(
        scenario,
        site,
        seeded(`${scenario.name} ${seed} ${tally.runs++}`),
        tally,
        limit,
      ).live();
    } catch (cause) {
      throw new Error(`${site.transcript.join('\n\n')}\n\n${cause.message}`, { cause });
    } finally {
      await site.close();
    }
  }
  return tally;
}
