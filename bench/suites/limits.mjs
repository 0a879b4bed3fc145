// What it costs to refuse input that is past a limit. One file must not be able to stall a job.
import assert from 'node:assert/strict';
import { mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { atMost, interleave, pawl, scratch, table } from '../measure.mjs';
import { LIMITS } from '../oversized.mjs';

export function refuse({ says, command = ['validate'], status = 1 }, make) {
  const [cwd, made] = [scratch(), make()];
  for (const [name, content] of Object.entries(typeof made === 'object' ? made : { 'pipeline.yaml': made })) {
    const file = join(cwd, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : '');
    if (typeof content === 'number') truncateSync(file, content);
  }
  const { ms, cpuMs, mib, stdout, stderr } = pawl(command, { cwd, status });
  assert.match(stdout + stderr, says);
  rmSync(cwd, { recursive: true });
  return { seconds: ms / 1000, cpuSeconds: cpuMs / 1000, mib };
}

export default async function limits({ rounds = 1 }) {
  const rows = [];
  for (const [name, limit] of Object.entries(LIMITS)) {
    const contenders = Object.entries(limit.inputs).map(([input, make]) => [
      input,
      () => refuse(limit, make),
    ]);
    const results = Object.entries(await interleave(Object.fromEntries(contenders), rounds));
    const most = (key) => Math.max(...results.map(([, sample]) => sample[key]));
    const [slowest] = results.find(([, { seconds }]) => seconds === most('seconds'));
    rows.push([name, slowest, most('seconds'), most('cpuSeconds'), most('mib')]);
  }
  const worst = (column) => Math.max(...rows.map((row) => row[column]));
  return {
    title: 'Refusing input past a limit',
    tables: [table([['Limit', 'Slowest input', 's', 'CPU s', 'Peak MiB'], ...rows])],
    targets: [atMost('Any refusal: seconds', worst(2), 2), atMost('Any refusal: peak MiB', worst(4), 512)],
  };
}
