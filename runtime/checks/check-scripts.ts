// Tells a script that checks from the program under test, by its name, its place and how it is called.

import { posix } from 'node:path';
import { kindOf } from './classify';
import { isNamedAsCheck } from './programs';

export interface Place {
  cwd: string;
  /** The file that holds the command, unless the pipeline does. */
  file?: string;
  /** Whether something reads the command's output, as a check reads that of the program under test. */
  isObserved?: boolean;
}

export const PRODUCT_FOLDER = /(^|\/)(src|lib|app|cmd|pkg|internal|dist|build)\//;
const SCRIPT_FOLDER = /(^|\/)(scripts?|tools|hack|\.?ci|\.github|\.pawl)\//;
const BUILDS = /^(build|setup|install|gen(erate)?|codegen|compile|bundle|migrate|seed)\b/;

export function isCheckScript(path: string, hasArguments: boolean, { file, isObserved }: Place): boolean {
  const name = posix.basename(path);
  if (PRODUCT_FOLDER.test(path) && !SCRIPT_FOLDER.test(path)) return false;
  if (isNamedAsCheck(path.split('/').slice(-2).join('/'))) return true;
  if (isObserved || (file && (kindOf(file) === 'test' || BUILDS.test(name)))) return false;
  return SCRIPT_FOLDER.test(path) || (/\.(ba)?sh$/.test(name) && !hasArguments && !/(^|\/)bin\//.test(path));
}
