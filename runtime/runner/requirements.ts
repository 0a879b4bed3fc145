// Reads the requirements that a stage names, from the files that it works on.
import { statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Result } from '../../compiler/diagnostic';
import { MAX_FILE_BYTES } from '../../compiler/files/limits';
import type { Requirements } from '../../compiler/plan';
import { namedBy, unknownRef } from '../../compiler/specs/refs';
import type { ActOf } from '../core/actions';
import { readBytes } from '../system/read-bytes';
import type { Commands } from './commands';

export async function loadRequirements(
  commands: Commands,
  act: ActOf<'requirements'>,
): Promise<Result<Requirements>> {
  const { readRequirementsFile } = await import('../../compiler/specs/file');
  const folder = commands.directory;
  const path = resolve(folder, commands.secrets.unseal(act.file));
  const name = relative(folder, path).replaceAll(sep, '/');
  const { problem, pinned } = readRequirementsFile(path, name, readRegularFile);
  if (problem) return { ok: false, message: `${JSON.stringify(act.file)} cannot be used. ${problem}` };
  const value = commands.secrets.sealText(pinned);
  const unknown = act.names.find((each) => namedBy(each, value).length === 0);
  return unknown === undefined ? { ok: true, value } : { ok: false, message: unknownRef(unknown, value) };
}

/** A pipe or a device might never end. */
function readRegularFile(path: string): Buffer {
  if (!statSync(path).isFile()) throw new Error('it is not a regular file.');
  return readBytes(path, MAX_FILE_BYTES + 1);
}
