// Each guide is followed to its end. Where it needs an agent, the scripted one does what the page tells of.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { parse } from 'yaml';
import { actionStep } from '../support/action';
import { prompts } from '../support/agent';
import { pawl } from '../support/pawl';
import { folder, repository } from '../support/scratch';
import { describeOnTerminal, Reader } from './reader';

const MANIFEST = '{ "scripts": { "test": "node --test" } }\n';
const TEST_HEAD = "const assert = require('node:assert');\nconst { test } = require('node:test');\n";

const write = (file, text) => ({ run: `cat > ${file} <<'END'\n${text}\nEND`, kind: 'edit' });

describeOnTerminal('the guide', () => {
  it('leads from a spec to a pull request', async () => {
    const project = repository({
      'package.json': MANIFEST,
      'name.js': "exports.name = 'Shop';\n",
      'name.test.js': `${TEST_HEAD}test('name', () => assert.equal(require('./name.js').name, 'Shop'));\n`,
    });
    const remote = folder();
    remote.git('init', '-q', '--bare');
    project.git('remote', 'add', 'origin', remote.dir);

    const cart = (start) =>
      write(
        'cart.js',
        `exports.total = (prices, code) => { ${start} return prices.reduce((a, b) => a + b) * (code === 'TEN' ? 0.9 : 1); };`,
      );
    const test = (name, body) =>
      write(
        `${name}.test.js`,
        `${TEST_HEAD}const { total } = require('./cart.js');\ntest('${name}', () => ${body});`,
      );
    const verdicts = (pass, reason, ...ids) => [
      { say: JSON.stringify({ verdicts: ids.map((id) => ({ id, pass, reason })) }) },
    ];
    const met = (...ids) => verdicts(true, 'cart.js does so, and a test shows it.', ...ids);
    const reader = new Reader(project);
    reader.installAgent({
      'task-1': [
        [cart(''), test('ten', "assert.equal(total([100], 'TEN'), 90)")],
        met('done', '1'),
        met('done'),
      ],
      'task-2': [
        [cart("if (code !== 'TEN') return NaN;")],
        verdicts(false, 'An unknown code gives NaN, and nothing is thrown.', 'done', '2'),
        [
          cart("if (code !== 'TEN') throw new Error('Unknown code');"),
          test('unknown', "assert.throws(() => total([100], 'X'))"),
        ],
        met('done', '2'),
      ],
      final: [met('1', '2')],
    });
    // There is no GitHub here, so this keeps the description that would go there.
    reader.install('gh', 'cat > "$OUT/description"');

    await reader.follow('docs/guides/spec-to-pull-request.md');
    assert.match(prompts(reader, 'task-2')[2].text, /An unknown code gives NaN/);
    assert.equal(remote.git('rev-parse', 'pawl/discounts'), project.git('rev-parse', 'pawl/discounts'));
    assert.match(reader.out.read('description'), /^## What changed/);
    assert.equal(remote.git('show', 'pawl/discounts:discounts.md').match(/- \[x\]/g).length, 2);
    assert.ok(!project.has('cart.js'));
  });

  it("leads through a night's work", async () => {
    const modules = ['billing', 'search', 'shipping'];
    const source = (logger, args) =>
      `const { ${logger} } = require('./log.js');\nexports.warn = (text) => ${logger}(${args});`;
    const project = repository({
      'package.json': MANIFEST,
      'src/log.js':
        "exports.log = (level, text) => level + ': ' + text;\nexports.oldLog = (text) => 'warn: ' + text;\n",
      ...Object.fromEntries(modules.map((name) => [`src/${name}.js`, `${source('oldLog', 'text')}\n`])),
      'log.test.js': `${TEST_HEAD}for (const name of ${JSON.stringify(modules)})
  test(name + ' warns', () => assert.equal(require('./src/' + name).warn('late'), 'warn: late'));\n`,
    });
    const port = (name, args = "'warn', text") => ({
      ...write(`src/${name}.js`, source('log', args)),
      cost: 0.5,
    });
    const reader = new Reader(project);
    reader.installAgent({
      'port[billing]': [[port('billing')]],
      'port[shipping]': [[port('shipping')]],
      'port[search]': [
        [port('search', 'text')],
        [port('search', "text, 'warn'"), { say: 'I cannot tell how log wants its level.' }],
        [port('search')],
      ],
    });
    reader.after['pawl run --id night --detach'] = () => pawl(project, 'logs', '--follow');

    await reader.follow('docs/guides/a-nights-work.md');
    assert.match(prompts(reader, 'port[search]')[2].text, /log takes the level first/);
    assert.equal(prompts(reader, 'port[billing]').length, 1);
    for (const name of modules) assert.match(project.read(`src/${name}.js`), /log\('warn', text\)/);
  });

  it('holds pull requests to a gate, and so does its workflow', async () => {
    const reader = new Reader();
    const job = () => {
      const { here } = reader;
      const workflow = here
        .read('.github/workflows/gates.yml')
        .replace(/\$\{\{ github.base_ref \}\}/, 'main');
      here.git('update-ref', 'refs/remotes/origin/main', 'main');
      const { args, env } = actionStep(parse(workflow).jobs.gates.steps.at(-1).with);
      return spawnSync('bash', args, { cwd: here.dir, env, encoding: 'utf8' });
    };
    const jobs = [];
    for (const subject of ['Tidy up', 'Keep 50 free'])
      reader.after[`git commit -qam "${subject}"`] = () => jobs.push(job());

    await reader.follow('docs/guides/pull-requests-in-ci.md');
    assert.deepEqual(
      jobs.map(({ status }) => status),
      [1, 0],
    );
    assert.match(jobs[0].stdout, /^::error file=postage\.test\.js,.*rests on changed checks/m);

    // What the page says without showing it.
    const { here } = reader;
    const refusal = async (files) => {
      const { code, all } = await pawl(here.write(files), 'check', '--all', '--base', 'main');
      assert.equal(code, 1, all);
      return all;
    };
    const skipped = here.read('postage.test.js').replace("test('large", "test.skip('large");
    assert.match(await refusal({ 'postage.test.js': skipped }), /large orders go free/);
    const ungated = here.read('pipeline.yaml').replace(/tests:\n.*/, 'run: node postage.js');
    assert.match(await refusal({ 'pipeline.yaml': ungated }), /as the base's pipeline has it\n +✗/);
  });

  it('holds an agent in a chat to a gate', () => new Reader().follow('docs/guides/agent-in-a-chat.md'));
});
