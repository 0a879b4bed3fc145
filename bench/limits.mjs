// CPU time and peak memory of the built command line as it refuses what is over a limit. It needs GNU time.
//   node bench/limits.mjs [PART OF A NAME]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const [MOST_SECONDS, MOST_MIB] = [4, 512];
const CLI = join(import.meta.dirname, '..', 'dist', 'cli.js');
const times = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join('');
const stages = (count, indent = '') => times(count, (i) => `${indent}- { id: s${i}, run: make }\n`);
const chain = (count, stagesOf) =>
  Object.fromEntries(
    Array.from({ length: count + 1 }, (_, i) => [
      i === 0 ? 'pipeline.yaml' : `${i}.yaml`,
      `stages:\n${i < count ? stagesOf(`${i + 1}.yaml`) : stages(1)}`,
    ]),
  );

// What the refusal must say; the pipeline, its size or several files; and the command, if it is not `validate`.
const CASES = {
  'a file of 4 MiB and a byte': [/4 MiB/, () => '#'.repeat(4 * 2 ** 20 + 1)],
  'a file of 1 GiB': [/4 MiB/, () => 2 ** 30],
  '10,000 levels of block lists': [/64 levels/, () => '- '.repeat(10_000)],
  '2,000 levels of block mappings': [/64 levels/, () => times(2000, (i) => `${' '.repeat(i)}a:\n`)],
  '10,000 levels of flow lists': [/64 levels/, () => '['.repeat(10_000) + ']'.repeat(10_000)],
  '10,000 levels of flow mappings': [/64 levels/, () => '{a: '.repeat(10_000) + '}'.repeat(10_000)],
  '10,000 levels of aliases': [
    /64 levels/,
    () => `x-0: &a0 []\n${times(10_000, (i) => `x-${i + 1}: &a${i + 1} [*a${i}]\n`)}`,
  ],
  '10,000 levels in an expression': [
    /error/,
    () => `stages: [{ id: a, run: make, if: ${'('.repeat(10_000)}true${')'.repeat(10_000)} }]`,
  ],
  '100 levels of uses': [/64 levels/, () => chain(100, (next) => `- { id: a, uses: ${next} }\n`)],
  'an alias bomb': [
    /1,000,000 nodes/,
    () => `x-0: &a0 [a]\n${times(30, (i) => `x-${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]\n`)}`,
  ],
  'a merge bomb': [
    /1,000,000 nodes/,
    () => `x-a: &a\n${times(10_000, (i) => `  k${i}: v\n`)}x-b:\n${'- <<: *a\n'.repeat(10_000)}`,
  ],
  'a bomb of uses': [
    /10,000 stages/,
    () => chain(30, (next) => times(9, (i) => `- { id: s${i}, uses: ${next} }\n`)),
  ],
  '2,000,000 nodes in a flow list': [/1,000,000 nodes/, () => `x-a: [${'a,'.repeat(2_000_000)}]`],
  '1,000,001 nodes in a block list': [/1,000,000 nodes/, () => '- a\n'.repeat(1_000_000)],
  '2,000,000 empty nodes': [/1,000,000 nodes/, () => '-\n'.repeat(2_000_000)],
  '1,200,000 nodes in a mapping': [/1,000,000 nodes/, () => 'a: b\n'.repeat(600_000)],
  '10,001 stages': [/10,000 stages/, () => `stages:\n${stages(10_001)}`],
  '140,000 stages': [/10,000 stages/, () => `stages:\n${stages(140_000)}`],
  '100,000 stages in groups': [
    /10,000 stages/,
    () => `stages:\n${times(100, (i) => `- id: g${i}\n  stages:\n${stages(1000, '  ')}`)}`,
  ],
  '100,001 instances': [
    /100,000 instances/,
    () => `stages: [{ id: a, run: make, for-each: [${times(100_001, (i) => `${i},`)}] }]`,
  ],
  '500,000 instances': [
    /100,000 instances/,
    () => `stages: [{ id: a, run: make, for-each: [${times(500_000, (i) => `${i},`)}] }]`,
  ],
  '100,001 instances from an output': [
    /100,000 instances/,
    () =>
      'stages:\n- id: a\n  run: echo "all=[$(seq -s, 100001)]" > "$PAWL_OUTPUT"\n  outputs: { all: list }\n' +
      '- { id: b, run: make, for-each: stages.a.outputs.all }\n',
    'run',
  ],
  '1 GiB of outputs': [
    /8 MiB/,
    () => 'stages:\n- id: a\n  run: truncate -s 1G "$PAWL_OUTPUT"\n  outputs: { a: string }\n',
    'run',
  ],
};

for (const [name, [refusal, make, command = 'validate']] of Object.entries(CASES)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const cwd = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
  try {
    const made = make();
    for (const [file, content] of Object.entries(
      typeof made === 'object' ? made : { 'pipeline.yaml': made },
    )) {
      writeFileSync(join(cwd, file), typeof content === 'string' ? content : '');
      if (typeof content === 'number') truncateSync(join(cwd, file), content);
    }
    const { status, stdout, stderr, error } = spawnSync(
      '/usr/bin/time',
      ['-q', '-f', '%U %S %M', '-o', 'used', process.execPath, CLI, command],
      { cwd, encoding: 'utf8', env: { ...process.env, PAWL_STORE: '' } },
    );
    if (error) throw error;
    const [user, system, kib] = readFileSync(join(cwd, 'used'), 'utf8').split(' ').map(Number);
    const [seconds, mib] = [user + system, Math.round(kib / 1024)];
    const refused = status === 1 && refusal.test(stdout + stderr);
    console.log(`${name}: ${seconds.toFixed(2)} s, ${mib} MiB${refused ? '' : ', NOT REFUSED'}`);
    if (!refused || seconds >= MOST_SECONDS || mib >= MOST_MIB) process.exitCode = 1;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
