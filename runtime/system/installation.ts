import { basename, join } from 'node:path';

/** The path of one of Pawl's bundles, whether this code runs from a bundle or from source. */
export function bundle(name: 'cli' | 'commands' | 'reaper' | 'acp' | 'server' | 'mcp'): string {
  const dist = basename(__dirname) === 'dist' ? __dirname : join(__dirname, '..', '..', 'dist');
  return join(dist, `${name}.js`);
}
