// What is recorded of a stored run when it is made, and asked of it again by every later release.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../support/project';
import { folder } from '../support/scratch';
import { pack, unpack } from './archive';

export const STORES = join(__dirname, 'stores');

/** The project in a new place, with its stages' tools and traces. */
export function open({ project, tools }) {
  const [home, out] = [folder(), folder()];
  unpack(project, home.dir);
  unpack(tools, out.dir);
  return new Project(home.dir, out);
}

/** What a command prints, with the project's place taken out. A list of logs comes with their text. */
export async function read(p, args) {
  const value = await p.json(0, ...args);
  for (const log of value.logs ?? []) log.text = readFileSync(log.file, 'utf8');
  return JSON.parse(JSON.stringify(value), (_, each) =>
    typeof each === 'string' ? each.replaceAll(p.dir, '/project') : each,
  );
}

/** Gives the commands, each after its exit code, and says how the run ended. */
export async function finish(p, commands) {
  for (const [code, ...args] of commands) await p.json(code, ...args);
  const { status, outputs, usage, stages } = await p.json(0, 'status', 'golden');
  return {
    status,
    outputs,
    usage,
    stages: stages.map(({ id, status, attempts, outputs }) => ({ id, status, attempts, outputs })),
    trace: p.trace,
    files: pack(p.dir, /^\.git(\/|$)/).map(({ path, data = null }) => [path, data]),
  };
}
