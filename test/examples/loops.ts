// What the tests of the two model-and-tools loops share: a view of their boundaries, and of their model.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { example } from '../support/project';

// The real `pawl/stage`, which also traces each step that does its work, and holds just after each checkpoint.
// A boundary is named by its turn, as in "after-model 1", or by its step, as in "tool 1.2".
const WATCHED = `
import { execFile, execFileSync } from 'node:child_process';
import { promisify } from 'node:util';
import stage from ${JSON.stringify(pathToFileURL(join(__dirname, '..', '..', 'dist', 'stage.js')))};
export const { ask, giveUp, restored, signal, usage } = stage;

async function reach(name) {
  if (!process.env.HOLD_AT?.split(',').includes(name)) return;
  await promisify(execFile)('hold', [name]).catch(() => signal.aborted || once(signal, 'abort'));
}
export async function checkpoint(state, position) {
  await stage.checkpoint(state, position);
  await reach(position + ' ' + state.turn);
}
export async function step(name, fn, options) {
  const traced = async (context) => {
    const value = await fn(context);
    execFileSync('trace', [name]);
    return value;
  };
  const value = await stage.step(name, traced, options);
  await reach(name);
  return value;
}
`;

export const ANSWER = ['answer', '-i', 'answer=Juniper'];

/**
 * A copy of the example, whose `run` arguments lead to its scripted model through a proxy.
 * `calls` has the turn of each request, going by the replies that the request holds.
 */
export async function loop(name, holdAt = []) {
  const p = example(name).write({
    'node_modules/pawl/package.json': JSON.stringify({ exports: { './stage': './stage.mjs' } }),
    'node_modules/pawl/stage.mjs': WATCHED,
  });
  Object.assign(p.env, { HOLD_AT: holdAt.join(), MODEL_API_KEY: 'invented' });
  const { serve } = await import(pathToFileURL(p.path('scripted-model.mjs')).href);
  const [model, calls] = [await serve(), []];
  const url = await listen(async (request, response) => {
    const body = await text(request);
    if (request.headers.authorization !== 'Bearer invented') return response.writeHead(401).end('No key');
    calls.push(JSON.parse(body).messages.filter(({ role }) => role === 'assistant').length + 1);
    const answer = await fetch(`${model}/chat/completions`, { method: 'POST', body });
    response.setHeader('content-type', answer.headers.get('content-type')).end(await answer.text());
  });
  return { p, calls, run: ['run', '-i', `url=${url}`] };
}

export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/v1`;
}

/** Has the pipeline pause at both boundaries, takes a run to its end, and says where it stopped. */
export async function pauses({ p, calls, run }) {
  const policy = 'checkpoint: { pause: [after-model, after-tools] }\n';
  p.write({ 'pipeline.yaml': p.read('pipeline.yaml') + policy });
  const stops = [];
  for (let command = run; command && stops.length < 10; ) {
    const { status } = (await p.pawl(...command, '--json')).json;
    const tools = p.trace.filter((name) => name.startsWith('tool'));
    stops.push(`${status} after ${calls.length} calls and ${tools.length} tools`);
    command = { paused: ['resume'], waiting: ANSWER }[status];
  }
  return stops;
}

/** Kills one run at each boundary in turn, and gives its end. The question comes after `beforeQuestion`. */
export async function killAtEach(p, run, boundaries, beforeQuestion) {
  let command = run;
  for (const boundary of boundaries) {
    await p.killAt(boundary, ...command);
    command = ['resume'];
    if (boundary !== beforeQuestion) continue;
    assert.equal((await p.json(3, 'resume')).status, 'waiting');
    command = ANSWER;
  }
  return p.json(0, ...command);
}

/** The id of the tree of all the files that are not ignored. */
export function files(p) {
  p.git('add', '-A');
  return p.git('write-tree');
}
