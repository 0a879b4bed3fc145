// A container belongs to its engine, and outlives the command that started it. So each is noted in the run's
// folder before it is made, and the note stays until the engine says that it is gone.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { problem } from '../../errors';
import { errorCode } from '../../system/files';
import { sleep } from '../../system/timers';
import { GRACE_MS } from '../processes/process-tree';
import { askEngine, type EngineName, isEngineName } from './engine';

export interface Container {
  engine: EngineName;
  name: string;
}

/** `token` is that of the launch which started it. */
export type NotedContainer = Container & { token: string };

const NOTE = /^(pawl-[0-9a-f]{24})\.json$/;
const REMOVAL_TRIES = 5;
const REMOVAL_PAUSE_MS = 200;

export function newContainer(engine: EngineName): Container {
  return { engine, name: `pawl-${randomBytes(12).toString('hex')}` };
}

function notesFolder(dir: string): string {
  return join(dir, 'containers');
}

function noteFile(dir: string, name: string): string {
  return join(notesFolder(dir), `${name}.json`);
}

/** Tells a note from its copy in a copy of the store, where the container is still the original's. */
function identityOf(file: string): string {
  return String(statSync(file, { bigint: true }).ino);
}

export function noteContainer(dir: string, { engine, name, token }: NotedContainer): void {
  const file = noteFile(dir, name);
  mkdirSync(notesFolder(dir), { recursive: true });
  writeFileSync(file, '');
  writeFileSync(file, JSON.stringify({ engine, token, identity: identityOf(file) }));
}

export function notedContainers(dir: string): NotedContainer[] {
  if (!existsSync(notesFolder(dir))) return [];
  return readdirSync(notesFolder(dir)).flatMap((entry) => {
    const [, name] = NOTE.exec(entry) ?? [];
    return name ? readNote(noteFile(dir, name), name) : [];
  });
}

function readNote(file: string, name: string): NotedContainer[] {
  try {
    const { engine, token, identity }: Record<string, unknown> = JSON.parse(readFileSync(file, 'utf8')) ?? {};
    return isEngineName(engine) && identity === identityOf(file)
      ? [{ engine, name, token: String(token) }]
      : [];
  } catch (error) {
    // A note that is not whole was cut short before its container was made.
    if (errorCode(error) === 'ENOENT' || error instanceof SyntaxError) return [];
    throw error;
  }
}

/**
 * Asks its work to end, and after a grace kills it. Says whether it was running.
 * Call it before ending its launch: Podman's monitor is in that tree, and should see the container out.
 */
export async function stopContainer({ engine, name }: Container): Promise<boolean> {
  const running = await askEngine(engine, ['ps', '--quiet', '--filter', `name=${name}`]);
  if (!running.ok || running.output.trim() === '') return false;
  await askEngine(engine, ['stop', '-t', String(GRACE_MS / 1000), name]);
  return true;
}

/** Call it once its launch has ended, and can no longer make it. Throws unless it is known to be gone. */
export async function removeContainer(dir: string, { engine, name }: Container): Promise<void> {
  const note = noteFile(dir, name);
  for (let tries = 1; ; tries++) {
    const removal = await askEngine(engine, ['rm', '--force', '--volumes', name]);
    // Engines differ on whether it is an error to remove nothing, and on the exit code of a real failure.
    const left = await askEngine(engine, ['ps', '--all', '--quiet', '--filter', `name=${name}`]);
    if (left.ok && left.output.trim() === '') return rmSync(note, { force: true });
    if (!left.ok || tries === REMOVAL_TRIES) {
      const [cause = 'it still lists it'] = [removal, left].flatMap((each) => (each.ok ? [] : [each.cause]));
      throw problem('container-left', { engine, name, cause, note });
    }
    await sleep(REMOVAL_PAUSE_MS);
  }
}
