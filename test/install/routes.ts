// The README's ways to install Pawl, typed into a shell as they stand.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../library/support';
import { fromConda } from '../support/conda';
import { folder, Scratch } from '../support/scratch';
import { NODE_EXTRA_CA_CERTS } from './certificates';

export const NODES = [20, 22, 24];

const LEFT_OUT = ['.git', '.cache', 'node_modules', 'dist'];

export function nodeFolder(major) {
  return join(fromConda(`node-${major}`), 'bin');
}

/** The lines of the one block, in the README's Install section, that starts with this line. */
export function readmeCommands(first) {
  const section = new Scratch(ROOT)
    .read('README.md')
    .split(/^## /m)
    .find((text) => text.startsWith('Install\n'));
  const blocks = [...section.matchAll(/^```sh\n(.*?)\n```/gms)].map(([, text]) => text.split('\n'));
  const matching = blocks.filter((lines) => lines[0] === first);
  assert.equal(
    matching.length,
    1,
    `The README's Install section must have one block that starts "${first}".`,
  );
  return matching[0];
}

/** A repository of the files as they are now, committed or not, with nothing built or installed. */
export function freshClone() {
  const clone = folder();
  cpSync(ROOT, clone.dir, {
    recursive: true,
    filter: (path) => path === ROOT || !LEFT_OUT.includes(basename(path)),
  });
  clone.git('init', '-q');
  clone.commit().git('clean', '-qfdx');
  return clone;
}

/** A user's environment: that Node and these folders first, and nothing of the npm script that runs the tests. */
export function environment(major, ...folders) {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_)|npm_config_(local_prefix|loglevel)$|NODE$|INIT_CWD$|PAWL_TEST_BUILT$)/.test(name),
  );
  const path = process.env.PATH.split(delimiter).filter((entry) => basename(entry) !== '.bin');
  return { ...Object.fromEntries(inherited), PATH: [...folders, nodeFolder(major), ...path].join(delimiter) };
}

/** Gives the folder in which `npm install -g` puts commands. */
export function typeIn(scratch, lines, { major, source }) {
  const prefix = folder();
  const env = {
    ...environment(major),
    NODE_EXTRA_CA_CERTS,
    npm_config_prefix: prefix.dir,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
  for (const line of lines) {
    const typed = line.replace('URL', () => pathToFileURL(source.dir).href);
    const { status, stdout, stderr } = spawnSync('bash', ['-c', typed], {
      cwd: scratch.dir,
      env,
      encoding: 'utf8',
    });
    assert.equal(status, 0, `${typed}\n${stdout}${stderr}`);
  }
  return prefix.path('bin');
}
