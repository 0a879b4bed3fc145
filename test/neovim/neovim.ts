// A real Neovim, set up with the lines that the manual gives and driven by keys.
import assert from 'node:assert/strict';
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fromConda } from '../support/conda';
import { CLI, until } from '../support/pawl';
import { folder, type Scratch } from '../support/scratch';

const MANUAL = readFileSync(join(__dirname, '..', '..', 'docs', 'other-editors.md'), 'utf8');
const PIPELINE =
  'stages:\n  - id: run-tests\n    run: make\n  - { name: 😀, id: ship, neds: run-tests, run: make }\n';
const DIAGNOSTICS =
  'vim.tbl_map(function(d) return { d.lnum, d.col, d.end_col, d.code } end, vim.diagnostic.get(0))';

describe('Neovim', () => {
  let nvim: string;
  let home: Scratch;
  let editor: ChildProcess;

  const remote = (...args) =>
    execFileSync(nvim, ['--clean', '--headless', '--server', home.path('socket'), ...args], {
      encoding: 'utf8',
    });
  const type = (keys) => remote('--remote-send', keys);
  const evaluate = (expression) => JSON.parse(remote('--remote-expr', `json_encode(${expression})`));
  const lua = (code) => evaluate(`luaeval('${code}')`);
  const listed = () => evaluate('complete_info().items').map(({ abbr }) => abbr);
  const attached = () => until(() => lua('#vim.lsp.get_clients({ bufnr = 0 })'));

  async function take(label) {
    await until(() => listed().includes(label), `"${label}" in the list`);
    type(`${'<C-n>'.repeat(listed().indexOf(label) + 1)}<C-y>`);
  }

  async function open(text) {
    home = folder({
      'init.lua': /```lua\n(.*?)```/s.exec(MANUAL)[1],
      'bin/pawl': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
      'project/pipeline.yaml': text,
      'project/compose.yaml': 'services: {}\n',
    }).executable('bin/pawl');
    const own = ['CONFIG', 'DATA', 'STATE', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, home.path(kind)]);
    const PATH = home.path('bin') + delimiter + process.env.PATH;
    const args = [
      '--headless',
      '-n',
      '-u',
      home.path('init.lua'),
      '--listen',
      home.path('socket'),
      'pipeline.yaml',
    ];
    editor = spawn(nvim, args, {
      cwd: home.path('project'),
      env: { ...process.env, ...Object.fromEntries(own), PATH },
      stdio: 'ignore',
    });
    await until(() => home.has('socket'));
    await attached();
  }

  before(() => {
    nvim = join(fromConda('nvim'), 'bin', 'nvim');
  });

  afterEach(async () => {
    const exited = once(editor, 'exit');
    if (editor.kill()) await exited;
  });

  it('shows a mistake at its place, until it is mended', async () => {
    await open(PIPELINE.replaceAll('\n', '\r\n'));
    await until(() => lua(DIAGNOSTICS).length > 0);
    const column = Buffer.byteLength('  - { name: 😀, id: ship, ');
    assert.deepEqual(lua(DIAGNOSTICS), [[3, column, column + 4, 'unknown-key']]);
    type(':%s/neds/needs/<CR>');
    await until(() => lua(DIAGNOSTICS).length === 0);
  });

  it('completes keys, values and hyphenated names as they are typed', async () => {
    await open('stages:\n  - id: run-tests\n    run: make\n  - id: ship\n');
    type('Go<C-u>    nee<C-x><C-o>');
    await take('needs');
    type('[');
    await take('run-tests');
    type(']<CR>ask: 😀 ${{ stages.');
    await take('run-tests');
    type('.');
    await take('status');
    type(' }}<Esc>');
    assert.deepEqual(evaluate('getline(5, "$")'), [
      '    needs: [run-tests]',
      '    ask: 😀 ${{ stages.run-tests.status }}',
    ]);
  });

  it('expands a snippet at the indentation of its list', async () => {
    await open('stages:\n  - id: build\n    run: make\n    gate:\n      -\n');
    type('GA ');
    await take('criterion: run');
    assert.deepEqual(evaluate('getline(5, "$")'), [
      '      - require: The project shall pass its tests.',
      '        run: npm test',
    ]);
  });

  it('leaves other YAML alone', async () => {
    await open(PIPELINE);
    type(':edit compose.yaml<CR>');
    await until(() => evaluate('bufname()') === 'compose.yaml');
    assert.equal(lua('#vim.lsp.get_clients({ bufnr = 0 })'), 0);
  });
});
