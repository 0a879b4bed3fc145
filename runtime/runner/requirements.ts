// Reads the requirements that a stage names, from the files that it works on.

import { statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Result } from '../../compiler/diagnostic';
import { MAX_FILE_BYTES } from '../../compiler/files/limits';
import { namedBy, unknownRef } from '../../compiler/specs/refs';
import type { ActOf } from '../core/actions';
import { listFolder } from '../system/list-folder';
import { readBytes } from '../system/read-bytes';
import type { Commands } from './commands';
import type { ReadRequirements } from './runner';

export async function loadRequirements(
  commands: Commands,
  act: ActOf<'requirements'>,
): Promise<Result<ReadRequirements>> {
  const { describeUnread, loadSpec, readRequirementsSet } = await import('../../compiler/specs/file');
  const folder = commands.directory;
  const paths = act.paths.map((written) => {
    const path = resolve(folder, commands.secrets.unseal(written));
    return { path, name: relative(folder, path).replaceAll(sep, '/') };
  });
  const access = { open: (path: string) => loadSpec(path, readRegularFile), list: listFolder };
  const { problem, pinned, files } = readRequirementsSet(paths, access, act.legacy);
  if (problem) {
    const message = `${JSON.stringify(act.paths[problem.at])} cannot be used. ${commands.secrets.sealText(problem.message)}`;
    return { ok: false, message };
  }
  const unread = describeUnread(files.flatMap((file) => file.unread)).trim();
  const value = commands.secrets.sealText({ requirements: pinned, unread });
  const unknown = act.names.find((each) => namedBy(each, value.requirements).length === 0);
  return unknown === undefined
    ? { ok: true, value }
    : { ok: false, message: unknownRef(unknown, value.requirements) };
}

/** A pipe or a device might never end. */
function readRegularFile(path: string): Buffer {
  if (!statSync(path).isFile()) throw new Error('it is not a regular file.');
  return readBytes(path, MAX_FILE_BYTES + 1);
}
