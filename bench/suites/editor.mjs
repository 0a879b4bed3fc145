// From an edit to its diagnostic, in Pawl's language server and in two others.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Editing } from '../editing.mjs';
import { CLI, figure, median, table } from '../measure.mjs';
import { pipeline, workflow } from '../samples.mjs';

const SIZES = [
  { lines: 200, usualRounds: 40 },
  { lines: 5000, usualRounds: 20 },
];
const WARM_UPS = 3;
const [QUICK_EDITS, QUICK_GAP_MS] = [20, 30];
const LONGEST_LAG_MS = 10_000;

const peer = (path) => join(import.meta.dirname, '..', 'node_modules', path);
const SCHEMA = pathToFileURL(join(import.meta.dirname, '..', '..', 'schema', 'pipeline.schema.json')).href;

const ofPipeline = (lines) => ({ file: 'pipeline.yaml', text: pipeline(lines), anchor: 'timeout:' });
const SERVERS = {
  Pawl: (lines) => ({ args: [CLI, 'lsp'], ...ofPipeline(lines) }),
  'yaml-language-server': (lines) => ({
    args: [peer('yaml-language-server/bin/yaml-language-server')],
    ...ofPipeline(lines),
    // Left to itself, it would fetch catalogues of schemas.
    settings: {
      validate: true,
      schemas: { [SCHEMA]: 'pipeline.yaml' },
      schemaStore: { enable: false },
      kubernetesCRDStore: { enable: false },
    },
  }),
  "GitHub's Actions server": (lines) => ({
    args: [peer('@actions/languageserver/bin/actions-languageserver')],
    file: '.github/workflows/services.yml',
    text: workflow(lines),
    anchor: 'timeout-minutes:',
  }),
};

const p95 = (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1];

async function lagAfterBurst(editing) {
  for (let i = 1; i < QUICK_EDITS; i++) {
    editing.edit();
    await sleep(QUICK_GAP_MS);
  }
  return Promise.race([editing.timeEdit(), sleep(LONGEST_LAG_MS, Infinity, { ref: false })]);
}

/** The servers take turns, an edit each. */
async function measure(lines, rounds) {
  const all = Object.values(SERVERS).map((server) => ({ editing: new Editing(server(lines)), times: [] }));
  try {
    for (const { editing } of all) await editing.open();
    for (let round = 0; round < WARM_UPS + rounds; round++) {
      for (let turn = 0; turn < all.length; turn++) {
        const { editing, times } = all[(round + turn) % all.length];
        const ms = await editing.timeEdit();
        if (round >= WARM_UPS) times.push(ms);
      }
    }
    const results = [];
    for (const { editing, times } of all)
      results.push({ p50: median(times), p95: p95(times), lag: await lagAfterBurst(editing) });
    return results;
  } finally {
    for (const { editing } of all) editing.close();
  }
}

export default async function editor({ rounds }) {
  const tables = [];
  for (const { lines, usualRounds } of SIZES) {
    const size = `${lines.toLocaleString('en-US')} lines`;
    const results = await measure(lines, rounds ?? usualRounds);
    const rows = Object.keys(SERVERS).map((name, i) => [
      name,
      results[i].p50,
      results[i].p95,
      Number.isFinite(results[i].lag) ? results[i].lag : `over ${figure(LONGEST_LAG_MS)}`,
    ]);
    tables.push(table([[`${size}, ms`, 'p50', 'p95', `After ${QUICK_EDITS} quick edits`], ...rows]));
  }
  return { title: 'From an edit to its diagnostic', tables };
}
