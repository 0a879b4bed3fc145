import assert from 'node:assert/strict';
import { COMMANDS, GROUPS } from '../../cli/command-table/table';
import { readWords } from '../../cli/completion/shells';
import { pawl } from '../support/pawl';
import { folder } from '../support/scratch';

describe('the help', () => {
  it('gives each command one line, under its heading', async () => {
    const { stdout } = await pawl(folder(), '--help');
    for (const [heading, commands] of Object.entries(GROUPS)) {
      const lines = commands.map(({ name, help }) => `  ${name.padEnd(15)}${help}\n`);
      assert.ok(stdout.includes(`\n${heading}:\n${lines.join('')}`), heading);
    }
    assert.equal((await pawl(folder(), 'help', 'help')).stdout, stdout);
  });

  it('has examples of every command, with only its own flags and all that it requires', () => {
    for (const { name, examples, options } of COMMANDS) {
      assert.ok(examples.length > 0, name);
      const names = ({ flags }) => flags.split(/,? /);
      for (const example of examples) {
        assert.ok(example.includes(`pawl ${name}`) && example.length <= 78, example);
        const { words } = readWords(`${example.split(' -- ')[0]} `);
        const used = words.filter((word) => /^--?\w/.test(word));
        for (const flag of used) assert.ok(options.flatMap(names).includes(flag), example);
        for (const option of options.filter(({ required }) => required))
          assert.ok(
            used.some((flag) => names(option).includes(flag)),
            example,
          );
      }
    }
  });

  it('marks a flag that is required', async () => {
    assert.match((await pawl(folder(), 'help', 'reject')).stdout, /--message <text> .*\(required\)/);
  });

  for (const [args, advice] of [
    [['help', 'statsu'], /^error: Unknown command 'statsu'\. Did you mean status\?\n/],
    [['-C', '.', 'stop'], /Did you mean cancel\?/],
    [['req'], /Did you mean requirements\?/],
    [['version'], /Did you mean --version\?/],
    [['frobnicate'], /'frobnicate'\.\n\nTo list the commands:/],
    [['my pipeline.yaml'], / run 'my pipeline\.yaml'\n/],
    [['-C', '.'], /^error: Name a command\./],
    [['completion', 'constructor'], /Name bash or zsh/],
  ]) {
    it(`leads on from "pawl ${args.join(' ')}"`, async () => {
      const { code, stdout, stderr } = await pawl(folder(), ...args);
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, advice);
    });
  }
});
