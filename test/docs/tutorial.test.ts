// Follows each guide on a terminal: saves its files, makes its edits, types its commands and reads the screen.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { hasTerminal, onTerminal } from '../cli/terminal';
import { CLI } from '../support/pawl';
import { folder, Scratch } from '../support/scratch';
import { blocksOf } from './manual';

class Reader {
  here = folder();
  code = 0;
  bin = folder();

  constructor() {
    // Pawl words its advice as `pawl …` only where that is on the PATH.
    symlinkSync(CLI, this.bin.path('pawl'));
  }

  /** A block that is no session is about the file that the words before it end with. */
  async follow({ language, text, lead, place }) {
    if (language === 'console') {
      for (const entry of text.split(/^\$ /m).slice(1)) {
        const [command, ...shown] = entry.trimEnd().split('\n');
        const screen = await this.type(command);
        assert.ok(fits(lines(shown.join('\n')), lines(screen)), `${place}: "${command}" shows\n${screen}`);
      }
      return;
    }
    const [, file] = /`([\w.]+)`:$/.exec(lead) ?? assert.fail(`${place}: which file is this for?`);
    this.here.write({ [file]: language === 'diff' ? patched(this.here.read(file), text, place) : text });
  }

  async type(command) {
    const [, name, value, args] = /^(?:(\w+)=(\S+) )?pawl (.*)/.exec(command) ?? [];
    const PATH = `${this.bin.dir}${delimiter}${process.env.PATH}`;
    if (args) {
      const env = { PATH, ...(name && { [name]: value }) };
      const session = onTerminal(this.here, args.split(' '), { cols: 120, env });
      this.code = await session.exit;
      return session.text();
    }
    const script = `(exit ${this.code}); ${command} && pwd >&2`;
    const { status, stdout, stderr } = spawnSync('sh', ['-c', script], {
      cwd: this.here.dir,
      env: { ...process.env, PATH },
      encoding: 'utf8',
    });
    assert.equal(status, 0, stderr);
    this.here = new Scratch(stderr.trimEnd());
    return stdout;
  }
}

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
        .replace(/\b\d+(\.\d)?s\b/g, '1s')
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

for (const page of ['docs/tutorial.md', 'docs/chat.md']) {
  (hasTerminal ? describe : describe.skip)(page, () => {
    it('shows what a reader who follows it sees', async () => {
      const blocks = blocksOf(page);
      assert.ok(blocks.some(({ language }) => language === 'console'));
      const reader = new Reader();
      for (const block of blocks) await reader.follow(block);
    }).timeout(180_000);
  });
}
