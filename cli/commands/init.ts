import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../runtime/errors';
import type { Context } from '../context';
import { refusal } from '../failure';
import { initTemplate } from '../pipelines/init-template';
import { nextLines } from '../views/next-commands';
import { mark } from '../views/stage';

export function init(context: Context, [path = '.']: string[]): void {
  const file = /\.ya?ml$/.test(path) ? path : join(path, 'pipeline.yaml');
  const named = (name: string): string[] => (path === '.' ? [] : [name]);
  // With both a .yaml and a .yml file, `pawl run` would not know which to take.
  const taken = [file, file.replace(/\.ya?ml$/, '.yaml'), file.replace(/\.ya?ml$/, '.yml')].find(existsSync);
  if (taken !== undefined) {
    throw refusal('file-exists', `${context.path(taken)} already exists, and was left as it is.`, [
      { args: ['validate', ...named(taken)], purpose: 'check it' },
      { args: ['init', join(dirname(file), 'other.pipeline.yaml')], purpose: 'write another' },
    ]);
  }
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, initTemplate(dirname(file)), { flag: 'wx' });
  } catch (error) {
    throw refusal('unwritable-file', `Cannot write ${context.path(file)}: ${messageOf(error)}`);
  }
  context.human.print([
    [mark('passed'), ` Wrote ${context.path(file)}.`],
    [],
    ...nextLines(context, [{ args: ['run', ...named(file)], purpose: 'run it' }]),
  ]);
  if (context.json) context.out.json({ file });
}
