import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { project } from '../support/project';

export const ROOT = join(__dirname, '..', '..');

/** One stage whose work is a shell script. `keys` are more of its keys, and `top` the pipeline's. */
export function shellStage(script, keys = {}, top = {}) {
  return project(JSON.stringify({ ...top, stages: [{ id: 'work', run: script, ...keys }] }));
}

/** One stage whose work is a module that imports `pawl/stage`, as a dependency of its project. */
export function nodeStage(code, keys = {}) {
  const p = project(JSON.stringify({ stages: [{ id: 'work', run: 'node work.mjs', ...keys }] }), {
    '.gitignore': 'node_modules\n',
    'work.mjs': `
      import { execFileSync } from 'node:child_process';
      import * as fs from 'node:fs';
      import { ask, checkpoint, giveUp, output, restored, signal, step, usage } from 'pawl/stage';
      const trace = (text) => fs.appendFileSync(process.env.OUT + '/trace', text + '\\n');
      const hold = (name) => void execFileSync('hold', [name]);
      ${code}`,
  });
  mkdirSync(p.path('node_modules'));
  symlinkSync(ROOT, p.path('node_modules/pawl'));
  return p;
}
