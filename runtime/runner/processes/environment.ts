// The environment that every stage starts from.

import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { rename } from '../../system/files';
import { bundle } from '../../system/installation';
import { removeFolder } from '../../system/remove-folder';
import { pathVariable, shimFiles } from '../../system/shells';

/** What the editor set for Pawl's sake, and what an outer run set for the stage that started this one. */
const PRIVATE = /^(ELECTRON_RUN_AS_NODE$|VSCODE_|PAWL_)/;
/** Git's askpass and `code` find the window through the VSCODE_ ones. The markers let an outer run end this one. */
const KEPT = /^(VSCODE_GIT_|VSCODE_IPC_HOOK_CLI$|PAWL_STORE$|PAWL_CONTAINER_ENGINE$|PAWL_TREE_)/;

/** This process's environment, less what is not meant for stages, and with this very Pawl first on the PATH. */
export function baseEnvironment(dir: string): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && (!PRIVATE.test(name) || KEPT.test(name))) env[name] = value;
  }
  // A stage may run in another folder, where a relative path would name another store.
  if (env.PAWL_STORE) env.PAWL_STORE = resolve(env.PAWL_STORE);
  const path = pathVariable(env);
  env[path] = [writeShim(shimFolder(dir)), env[path] || '/usr/bin:/bin'].join(delimiter);
  return env;
}

/** The later ones win. Unlike a spread, this leaves V8 no new hidden class to keep for each command. */
export function layered(...layers: Record<string, string>[]): Record<string, string> {
  return Object.assign(Object.create(null), ...layers);
}

function shimFolder(dir: string): string {
  const folder = resolve(dir, 'bin');
  if (!folder.includes(delimiter)) return folder;
  // A PATH has no way to quote its own separator.
  const elsewhere = mkdtempSync(join(tmpdir(), 'pawl-bin-'));
  process.once('exit', () => removeFolder(elsewhere));
  return elsewhere;
}

function writeShim(folder: string): string {
  const env: Record<string, string> = process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {};
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(shimFiles('pawl', [process.execPath, bundle('cli')], env))) {
    // Something that earlier work left running may be reading the old one.
    const draft = join(folder, `.${name}`);
    writeFileSync(draft, text, { mode: 0o755 });
    rename(draft, join(folder, name));
  }
  return folder;
}
