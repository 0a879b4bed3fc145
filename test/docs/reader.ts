// Follows a page on a terminal: saves its files, makes its edits, types its commands and reads the screen.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { shellQuote } from '../../cli/views/next-commands';
import { hasTerminal, onTerminal } from '../cli/terminal';
import { fakeAgent } from '../support/agent';
import { CLI } from '../support/pawl';
import { folder, Scratch } from '../support/scratch';
import { blocksOf } from './manual';

export const describeOnTerminal = hasTerminal ? describe : describe.skip;

export class Reader {
  code = 0;
  /** Programs on the reader's PATH, and what they read and write. */
  out = folder();
  env = { PATH: `${this.out.dir}${delimiter}${process.env.PATH}`, OUT: this.out.dir };
  /** What happens between two commands, such as a night, by the command that it follows. */
  after = {};

  constructor(public here = folder()) {
    // Pawl words its advice as `pawl …` only where that is on the PATH.
    symlinkSync(CLI, this.out.path('pawl'));
  }

  install(name, script) {
    this.out.write({ [name]: `#!/bin/sh\n${script}\n` }).executable(name);
  }

  /** Makes `use: claude` start the scripted agent. `turns` has its moves by stage, since stages may run side by side. */
  installAgent(turns) {
    const [node, agent] = fakeAgent('').map(shellQuote);
    this.install('claude-agent-acp', `exec ${node} ${agent} "\${PAWL_STAGE:-doctor}"`);
    for (const [stage, moves] of Object.entries({ doctor: [], ...turns }))
      this.out.write({ [`${stage}.json`]: JSON.stringify({ turns: moves }) });
  }

  async follow(page, blocks = blocksOf(page)) {
    assert.ok(blocks.some(({ language }) => language === 'console'));
    for (const block of blocks) {
      if (block.language === 'console') await this.typeSession(block);
      else this.save(block);
    }
  }

  /** A block that is no session is about the file that the words before it end with. */
  save({ language, text, lead, place }) {
    const [, file] = /`([\w./-]+)`:$/.exec(lead) ?? assert.fail(`${place}: which file is this for?`);
    this.here.write({ [file]: language === 'diff' ? patched(this.here.read(file), text, place) : text });
  }

  async typeSession({ text, place }) {
    for (const { command, shown } of entriesOf(text)) {
      const screen = await this.type(command);
      assert.ok(shows(screen, shown), `${place}: "${command}" shows\n${screen}`);
      await this.after[command]?.();
    }
  }

  async type(command) {
    const [, name, value, words] = /^(?:(\w+)=(\S+) )?pawl ([^|>&]*)$/.exec(command) ?? [];
    if (words) {
      const args = execFileSync('sh', ['-c', `printf '%s\\n' ${words}`], { encoding: 'utf8' });
      const env = { ...this.env, ...(name && { [name]: value }) };
      const session = onTerminal(this.here, args.trimEnd().split('\n'), { cols: 120, env });
      this.code = await session.exit;
      return session.text();
    }
    const script = `exec 3>&2 2>&1; (exit ${this.code}); ${command} && pwd >&3`;
    const { status, stdout, stderr } = spawnSync('sh', ['-c', script], {
      cwd: this.here.dir,
      env: { ...process.env, ...this.env },
      encoding: 'utf8',
    });
    assert.equal(status, 0, `"${command}" failed:\n${stdout}`);
    this.here = new Scratch(stderr.trimEnd());
    return stdout;
  }
}

/** Each command of a session, with the output under it. */
export function entriesOf(session) {
  return session
    .split(/^\$ /m)
    .slice(1)
    .map((entry) => {
      const [command, ...shown] = entry.trimEnd().split('\n');
      return { command, shown: shown.join('\n') };
    });
}

export const shows = (screen, shown) => fits(lines(shown), lines(screen));

function patched(text, diff, place) {
  const [before, after] = [/^\+.*\n/gm, /^-.*\n/gm].map((other) =>
    diff.replace(other, '').replace(/^./gm, ''),
  );
  assert.equal(text.split(before).length, 2, `${place}: the edit has no one place in the file`);
  return text.replace(before, () => after);
}

/** Times differ from run to run, and with them the widths of columns. */
const lines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) =>
      line
        .replace(/\b(\d+m ?)?\d+(\.\d)?[sm]\b/g, '1s')
        .replace(/(?<=\S) +/g, ' ')
        .trimEnd(),
    );

/** `…` is any text in a line, and by itself any lines. */
function fits([first, ...rest], screen) {
  if (first === undefined) return screen.length === 0;
  if (first === '…') return [...screen, ''].some((_, at) => fits(rest, screen.slice(at)));
  const parts = first.split(/ ?… ?/).map((part) => part.replace(/[^\w ]/g, '\\$&'));
  return (
    screen.length > 0 && new RegExp(`^${parts.join('.*')}$`).test(screen[0]) && fits(rest, screen.slice(1))
  );
}
