// Programs that tests install once, and keep outside the checkout.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const CACHE_HOME = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

/** Gives the program's folder. `install` fills it, and gives its installer's result. */
export function installOnce(name, version, install) {
  const prefix = join(CACHE_HOME, 'pawl', `${name}-${version}`);
  // Written last, so that an install that was cut short is done again.
  const stamp = join(prefix, '.installed');
  if (existsSync(stamp)) return prefix;

  console.error(`Installing ${name} ${version} in ${prefix}…`);
  rmSync(prefix, { recursive: true, force: true });
  if (install(prefix).status !== 0) throw new Error(`${name} could not be installed. The reason is above.`);
  writeFileSync(stamp, '');
  return prefix;
}
