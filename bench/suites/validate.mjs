// `pawl validate` beside an empty Node, a bare parse with a schema check, and actionlint.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { buildSync } from 'esbuild';
import { ENV, interleave, node, pawl, scratch, table, timed } from '../measure.mjs';
import { pipeline, workflow } from '../samples.mjs';

const ACTIONLINT = '1.7.12';
const FLOOR = '`node -e 0`';
const BARE = 'Bare `yaml` and precompiled Ajv';
const WORKS = [
  { title: '100 lines', files: 1, lines: 100, usualRounds: 21 },
  { title: '10,000 lines', files: 1, lines: 10_000, usualRounds: 7 },
  { title: '500 files', files: 500, lines: 100, usualRounds: 5 },
];

const onPath = (name) =>
  ENV.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** Undefined where it cannot be had. */
function installActionlint() {
  const prefix = join(import.meta.dirname, '..', '..', '.cache', `actionlint-${ACTIONLINT}`);
  const program = join(prefix, 'bin', 'actionlint');
  const source = ['--override-channels', '-c', 'conda-forge', `actionlint=${ACTIONLINT}`];
  if (!existsSync(program))
    spawnSync('micromamba', ['create', '-y', '-q', '-p', prefix, ...source], { stdio: ['ignore', 2, 2] });
  return existsSync(program) ? program : undefined;
}

/** Pawl and actionlint both run ShellCheck if they find it, and then that is what would be measured. */
function withoutShellcheck() {
  const bin = scratch();
  for (const name of ['time', 'git'].filter(onPath)) symlinkSync(onPath(name), join(bin, name));
  return { ...ENV, PATH: bin };
}

/** In one file, as Pawl is, so that it does not pay for finding modules. */
function bundleBare() {
  const outfile = join(scratch(), 'bare.cjs');
  const entryPoints = [join(import.meta.dirname, '..', 'contenders', 'yaml-ajv.cjs')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', minify: true });
  return outfile;
}

function write(cwd, count, suffix, textOf) {
  return Array.from({ length: count }, (_, i) => {
    writeFileSync(join(cwd, `${i}.${suffix}`), textOf(i));
    return `${i}.${suffix}`;
  });
}

function saying(sample, pattern) {
  assert.match(sample.stdout, pattern);
  return sample;
}

export default async function validate({ rounds }) {
  const [actionlint, bare, env] = [installActionlint(), bundleBare(), withoutShellcheck()];
  const columns = [];
  for (const { files, lines, usualRounds } of WORKS) {
    const cwd = scratch();
    const pipelines = write(cwd, files, 'pipeline.yaml', (i) => pipeline(lines, i));
    const workflows = write(cwd, files, 'workflow.yml', (i) => workflow(lines, i));
    const valid = files === 1 ? /^✓ \S+ is valid\.\n$/ : new RegExp(`^✓ ${files} pipelines are valid\\.\n$`);
    const contenders = {
      Pawl: () => saying(pawl(['validate', ...pipelines], { cwd, env }), valid),
      [BARE]: () => saying(node([bare, ...pipelines], { cwd, env }), new RegExp(`^${files} valid`)),
      [FLOOR]: () => node(['-e', '0'], { cwd, env }),
      ...(actionlint && { actionlint: () => saying(timed([actionlint, ...workflows], { cwd, env }), /^$/) }),
    };
    columns.push(await interleave(contenders, rounds ?? usualRounds));
  }
  const row = (name, label = name) => [
    label,
    ...columns.map((column) => column[name]?.ms ?? 'not installed'),
  ];
  const rows = [row('Pawl'), row(BARE), row(FLOOR), row('actionlint', `actionlint ${ACTIONLINT}`)];
  return {
    title: 'Validation',
    tables: [table([['Without ShellCheck, ms', ...WORKS.map(({ title }) => title)], ...rows])],
  };
}
