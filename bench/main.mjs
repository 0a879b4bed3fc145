// Measures the built command line beside its peers, and prints the figures as Markdown.
//   node bench/main.mjs [SUITE…] [--rounds N] [--write]
// A suite is a file in suites/. Its default export takes `{ rounds }`, which is undefined unless it was asked
// for, and gives `{ title, tables, targets? }`, made with measure.mjs.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, machine, totalmem, type } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI, table } from './measure.mjs';
import { installPeers, PEERS } from './peers.mjs';

const PAGE = join(import.meta.dirname, '..', 'docs', 'performance.md');
const [OPEN, CLOSE] = ['<!-- figures -->', '<!-- /figures -->'];
const SUITES = readdirSync(join(import.meta.dirname, 'suites'))
  .filter((file) => file.endsWith('.mjs'))
  .map((file) => basename(file, '.mjs'));

function readArguments() {
  const options = { rounds: { type: 'string' }, write: { type: 'boolean' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !SUITES.includes(name));
  if (unknown !== undefined) throw new Error(`There is no suite "${unknown}". Use ${SUITES.join(', ')}.`);
  if (values.rounds !== undefined && !/^[1-9]\d*$/.test(values.rounds))
    throw new Error('--rounds takes a whole number from 1.');
  if (values.write && positionals.length > 0)
    throw new Error('--write replaces all the figures, so name no suite.');
  const suites = positionals.length > 0 ? positionals : SUITES;
  return { suites, rounds: values.rounds && Number(values.rounds), write: values.write };
}

function setting() {
  const git = execFileSync('git', ['--version'], { encoding: 'utf8' }).trim().replace(' version', '');
  const peers = Object.entries(PEERS).map(([name, version]) => `\`${name}\` ${version}`);
  return [
    `${type()} on ${machine()}, ${availableParallelism()} cores of ${cpus()[0].model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GiB.`,
    `The load was ${loadavg()[0].toFixed(1)} at the start. Node ${process.versions.node}, ${git}.`,
    `Peers: ${peers.join(', ')}.`,
  ].join('\n');
}

function section({ title, tables, targets = [] }) {
  const rows = targets.map(({ what, value, wanted, met }) => [
    what,
    value,
    wanted,
    met ? 'met' : '**missed**',
  ]);
  const results = rows.length > 0 ? [table([['Target', 'Measured', 'Wanted', 'Result'], ...rows])] : [];
  return [`### ${title}`, ...tables, ...results].join('\n\n');
}

function writePage(figures) {
  const page = readFileSync(PAGE, 'utf8');
  const [from, to] = [page.indexOf(OPEN), page.indexOf(CLOSE)];
  if (from < 0 || to < from) throw new Error(`${PAGE} needs the lines ${OPEN} and ${CLOSE}.`);
  writeFileSync(PAGE, `${page.slice(0, from)}${OPEN}\n\n${figures}\n\n${page.slice(to)}`);
}

try {
  const { suites, rounds, write } = readArguments();
  if (!existsSync(CLI)) throw new Error('Pawl is not built. Run `npm run build`.');
  installPeers();
  const parts = [setting()];
  console.log(parts[0]);
  for (const name of suites) {
    // What the last suite wrote would otherwise be charged to this one's syncs.
    execFileSync('sync');
    const { default: suite } = await import(`./suites/${name}.mjs`);
    parts.push(section(await suite({ rounds })));
    console.log(`\n${parts.at(-1)}`);
  }
  if (write) writePage(parts.join('\n\n'));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
