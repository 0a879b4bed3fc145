// The editor advises no terminal command where it has a button.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMANDS } from '../../cli/command-table/table';
import { forEditor } from '../../runtime/errors/editor-wording';
import { pawl } from '../support/pawl';
import { folder, repository } from '../support/scratch';
import { useServer } from './client';

const ROOT = join(__dirname, '..', '..');

/** All that words a message, a refusal, a hover, a lens or a diagnostic, and the commands that the editor starts. */
const SOURCES = [
  ...['compiler', 'runtime', 'server', 'extension', 'cli/pipelines'].flatMap((top) =>
    readdirSync(join(ROOT, top), { recursive: true }).map((name) => `${top}/${name.replaceAll('\\', '/')}`),
  ),
  ...'run resume decide tell pause-cancel rewind fork repair export load gc check init import logs report doctor'
    .split(' ')
    .map((name) => `cli/commands/${name}.ts`),
  'schema/pipeline.schema.json',
].filter((file) => /\.(ts|json|md)$/.test(file) && file !== 'runtime/errors/editor-wording.ts');

const FLAGS = COMMANDS.flatMap(({ options }) =>
  options.flatMap(({ flags }) => flags.match(/--[\w-]+|^-[imo]/g)),
);
const FLAG = `(${FLAGS.join('|')})(?![\\w=-])`;
/** A command, or one of Pawl's flags among words. */
const ADVICE = new RegExp(`\\bpawl [a-z]{2,}|[a-z.:],? [(\`]?${FLAG}|['\`"]${FLAG}"?,? [a-z]`);

/** Advice that stays, by the reason why. */
const STAYS = {
  'a script in a stage calls it': /pawl (ask|state|step|usage|fail|needs|from a stage)\b/,
  'it is no advice': /pawl (ignore|bundle)|python3? -m /,
  "it is another program's": /\bgit [a-z-]/,
  'the editor has no button for it': /pawl worker|--take-over|resume with --keep-files|too large to show/,
  'the editor never gives what it refuses':
    /refusal\('usage'|name one with --stage|"--base"|"--clean"|without --worktree|The message is blank|With --no-resume the run|Give --agent|-o names|Say which remote|which --json lists|meet --strict|-i x=VALUE/,
  'it is a comment in the pipeline that is written': /checks this file|run with: --until|--format pr` writes/,
  'only the manual has it': /run it where it is installed/,
};

/** Each line of code, with its values filled in. */
function linesOf(file) {
  return readFileSync(join(ROOT, file), 'utf8')
    .split('\n')
    .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line))
    .map((line) => line.replace(/\$\{[^'"`{}]*\}/g, 'x').replaceAll('\\n', ' '));
}

describe("the editor's advice", () => {
  const open = useServer();

  it('names no command or flag in any wording that can reach it', () => {
    const advising = SOURCES.flatMap((file) => linesOf(file).map((line) => ({ file, line }))).filter(
      ({ line }) => ADVICE.test(line),
    );
    assert.ok(advising.length > 40);
    const left = advising
      .map(({ file, line }) => `${file}: ${forEditor(line).trim()}`)
      .filter((line) => ADVICE.test(line) && !Object.values(STAYS).some((stays) => stays.test(line)));
    assert.deepEqual(left, []);
  });

  it("is reworded in a run's reasons, wherever the server shows them", async () => {
    const scratch = repository({
      'pipeline.yaml': `budget: { cost: 1 }
stages:
  - { id: one, run: "true" }
  - { id: two, run: pawl usage --cost 2 }
  - { id: three, run: "true" }
`,
    });
    for (const [args, reason] of [
      [['run', '--until', 'one'], /as far as the run was asked to go/],
      [['resume'], /and resume with the new pipeline\./],
    ]) {
      const { json: run } = await pawl(scratch, ...args, '--json');
      assert.match(run.reason, ADVICE);
      const client = await open(scratch);
      const { uri } = client;
      const shown = JSON.stringify([
        client.lenses,
        await client.ask('pawl/run', { uri, dir: run.dir }),
        await client.ask('pawl/graph', { uri }),
        await client.ask('pawl/standing', { run }),
      ]);
      assert.match(shown, reason);
      assert.doesNotMatch(shown, /--until|--accept/);
    }
  });

  it("is left out of a command's output, which keeps what the stages printed", async () => {
    const scratch = repository({
      'pipeline.yaml': `stages:\n  - id: a\n    run: printf 'To mend it:\\n  make\\n'; echo new > made.txt; false\n`,
    });
    const outputs = [];
    for (const args of [['run'], ['rewind', '--before', 'a'], ['resume', '--failed']])
      outputs.push((await pawl(scratch, ...args, '--json')).stderr);
    const command = / (logs|resume|rewind|status) \d/;
    for (const output of outputs) {
      assert.match(output, command);
      assert.doesNotMatch(forEditor(output), command);
    }
    assert.match(forEditor(outputs[0]), /To mend it:\n.* {2}make\n.*Stage a failed/s);
  });
});

describe('a message that starts with a dash', () => {
  it('stays text', async () => {
    const scratch = folder({
      'pipeline.yaml': 'stages: [{ id: a, retry: 9, run: "true", gate: [{ approve: true }] }]',
    });
    await pawl(scratch, 'run');
    const message = '-Very good';
    const { json } = await pawl(scratch, 'approve', '-m', message, '--json');
    assert.equal(json.stages[0].criteria[0].message, message);
  });
});
