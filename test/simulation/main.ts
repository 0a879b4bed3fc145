// npm run simulate -- --seeds N [--from N]
import { parseArgs } from 'node:util';
import { generate } from './generate';
import { simulateNight } from './night';
import { SeedFailure, simulate } from './simulate';

const NIGHT = ['limit-reached', 'recheck-limited', 'message-told', 'note-given', 'redo-ordered'];

async function main(): Promise<number> {
  const options = {
    seeds: { type: 'string', default: '1000' },
    from: { type: 'string', default: '0' },
  } as const;
  const { values } = parseArgs({ options });
  const [seeds, from] = [Number(values.seeds), Number(values.from)];
  if (!Number.isInteger(from) || !Number.isInteger(seeds) || seeds < 1) {
    throw new Error('--seeds and --from take whole numbers, and --seeds at least 1.');
  }
  const tally = { runs: 0, compared: 0, faults: 0 };
  const events = {};
  const started = performance.now();
  let failures = 0;
  for (let seed = from; seed < from + seeds && failures < 10; seed++) {
    try {
      await simulate(seed, tally);
      await simulateNight(seed, events);
    } catch (error) {
      if (!(error instanceof SeedFailure)) throw error;
      failures++;
      if (seeds === 1) console.log([JSON.stringify(generate(seed)), ...error.trace].join('\n'));
      console.log(error.message);
    }
  }
  if (failures > 0) return 1;
  const each = ((performance.now() - started) / seeds).toFixed(1);
  console.log(
    `Every promise held for ${seeds} seeds from ${from}: ${tally.runs} runs, ${tally.faults} faults, ` +
      `${tally.compared} results compared, ${each} ms a seed.\nTheir nights had ` +
      NIGHT.map((type) => `${events[type] ?? 0} ${type}`).join(', '),
  );
  return 0;
}

main().then(
  (code) => (process.exitCode = code),
  (error) => {
    console.error(error.message);
    process.exitCode = 2;
  },
);
