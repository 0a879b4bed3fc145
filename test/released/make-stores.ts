// Makes the stored runs of the present version.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { project } from '../support/project';
import { folder } from '../support/scratch';
import { pack } from './archive';
import { finish, open, read, STORES } from './golden';
import { SCENARIOS } from './scenarios';

const READINGS = ['status', 'history', 'logs', 'diff', 'report'];

/** Git's sample hooks, and the two files that name this machine's folders. Each owner writes those anew. */
const NOT_STORED = /^\.git\/hooks\/|\/bin\/pawl$|\.lock\.run$/;

/** A journal names the folder in which its effects' keys were made, and its checksums cover that. */
const KEY_FOLDER = /"scheme":2,"dir":"[^"]*"/g;

async function make({ pipeline, files, turns = [], make, status, commands, trace, exported }) {
  const p = project(pipeline, files);
  p.env.XDG_CONFIG_HOME = p.out.path('no-settings');
  // A note is signed with the name of whoever gave it.
  const rename = "require('node:os').userInfo = () => ({ username: 'user' });";
  p.env.NODE_OPTIONS = `--require ${folder({ 'user.cjs': rename }).path('user.cjs')}`;
  p.out
    .write({
      'agent.cjs': readFileSync(join(__dirname, '../support/fake-agent.cjs')),
      'bin/agent': '#!/bin/sh\nexec node "$OUT/agent.cjs" "$@"\n',
      'coder.json': JSON.stringify({ turns }),
    })
    .executable('bin/agent');
  await make(p);
  if (p.out.has('coder.heard'))
    p.out.write({ 'coder.heard': p.out.read('coder.heard').replaceAll(p.dir, '/project') });
  if (exported) {
    await p.json(0, 'export', 'golden', p.out.path('golden.pawl'));
    rmSync(p.path('.git/pawl'), { recursive: true });
    p.git('clean', '-fdq');
  }
  const stored = { project: pack(p.dir, NOT_STORED), tools: pack(p.out.dir, /\.(pid|held)$/) };

  const copy = open(stored);
  if (exported) await copy.json(0, 'load', copy.out.path('golden.pawl'));
  const readings = {};
  for (const command of READINGS) readings[command] = await read(exported ? copy : p, [command, 'golden']);
  assert.equal(readings.status.status, status);
  const end = await finish(copy, commands);
  assert.equal(end.status, 'passed');
  assert.match(end.trace.join('\n'), trace);
  return { ...stored, exported, readings, commands, end };
}

function assertAnonymous(golden) {
  const { username, homedir } = userInfo();
  const files = [...golden.project, ...golden.tools];
  const texts = files.map(({ path, data = '', encoding }) => [path, Buffer.from(data, encoding).toString()]);
  for (const [place, text] of [...texts, ['the readings', JSON.stringify([golden.readings, golden.end])]]) {
    const own = [`${tmpdir()}/`, `${homedir}/`, process.cwd(), process.execPath, `"by":"${username}"`];
    for (const word of [...own, `@${hostname()}`])
      assert.ok(!text.replace(KEY_FOLDER, '').includes(word), `${place} holds ${word}`);
  }
}

export async function makeStores(version) {
  const dir = join(STORES, version);
  if (existsSync(dir)) return `The stores of ${version} exist, and were left as they are.`;
  const made = [];
  for (const [name, scenario] of Object.entries(SCENARIOS)) made.push([name, await make(scenario)]);
  for (const [, golden] of made) assertAnonymous(golden);
  mkdirSync(dir, { recursive: true });
  for (const [name, golden] of made)
    writeFileSync(join(dir, `${name}.json.gz`), gzipSync(JSON.stringify(golden, null, 1)));
  return `Made the stores of ${version}.`;
}
