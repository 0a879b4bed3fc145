import { resolve } from 'node:path';
import { compile as compileText } from '../compiler/compile';
import type { Diagnostic } from '../compiler/diagnostic';
import { MAX_FILE_BYTES } from '../compiler/files/limits';
import type { Plan } from '../compiler/plan';
import { demand, shape, words } from '../runtime/errors/argument-rules';
import { listFolder } from '../runtime/system/list-folder';
import { readBytes } from '../runtime/system/read-bytes';
import { FIND, type FindOptions } from './options';

export interface Compilation {
  /** Null if any diagnostic is an error. */
  plan: Plan | null;
  diagnostics: Diagnostic[];
}

/** Checks a pipeline's file. A file that is wrong or missing gives diagnostics, not an exception. */
export async function compile(file: string, options: FindOptions = {}): Promise<Compilation> {
  demand(shape(FIND), options, 'options');
  const { plan, diagnostics } = compileFile(pathOf(file, options));
  return { plan, diagnostics };
}

export function pathOf(file: string, { cwd = '.' }: FindOptions): string {
  demand(words, file, 'file');
  return resolve(cwd, file);
}

export function compileFile(path: string): Compilation & { sources: string[] } {
  const { plan, diagnostics, sources } = compileText(
    path,
    (file) => readBytes(file, MAX_FILE_BYTES + 1),
    listFolder,
  );
  return { plan, diagnostics, sources: [...sources.keys()] };
}
