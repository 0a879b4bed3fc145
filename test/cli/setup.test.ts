import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { CHAT_AGENTS } from '../../cli/chat/agents';
import { skillText } from '../../cli/chat/setup/skill';
import { compile } from '../../compiler/compile';
import { greeter } from '../support/chat';
import { pawlWithoutRoot } from '../support/ordinary-user';
import { CLI, pawl } from '../support/pawl';
import { folder, repository } from '../support/scratch';

const HOOKS = `{
\t// Ours.
\t"hooks": {
\t\t"Stop": [
\t\t\t{ "hooks": [{ "type": "command", "command": "./notify.sh" }] } // Keep, please.
\t\t],
\t\t"AfterAgent": [{ "hooks": [] }],
\t\t"agentStop": [ /* none, yet */ ]
\t},
\t"big": 12345678901234567890, "text": "\\u00e9 // é"
}`;
const SERVERS = '{"mcpServers":{"db":{"command":"db"},},}\n';
const TOML = '# Ours.\nmodel = "x" # why\n\n[mcp_servers.db]\ncommand = \'db\'';

/** Whether text was only inserted. */
function keeps(after, before) {
  let at = 0;
  for (const character of after.split('')) if (character === before[at]) at++;
  return at === before.length;
}

async function setUp(p, name) {
  const { code, all, stdout } = await pawl(p, 'setup', name);
  assert.equal(code, 0, all);
  return stdout;
}

describe('setup', () => {
  for (const [name, agent] of Object.entries(CHAT_AGENTS)) {
    const { hookFile, serverFile, skillFile, events } = agent;
    const isToml = serverFile.endsWith('.toml');
    const own = { [serverFile]: isToml ? TOML : SERVERS, [hookFile]: HOOKS };
    const windows = Object.entries(own).map(([file, text]) => [
      file,
      `\ufeff${text}\n`.replaceAll('\n', '\r\n'),
    ]);
    for (const [kind, files] of [
      ['no files', {}],
      ['files of its own', own],
      ['files from Windows', Object.fromEntries(windows)],
    ]) {
      it(`adds ${name} to a project with ${kind}, once`, async () => {
        const p = repository(files);
        assert.match(await setUp(p, name), /pawl init[\s\S]*[Tt]rust/);
        const read = (file) => p.read(file).replace(/^\ufeff/, '');
        const errors = [];
        const json = (file) => parse(read(file), errors, { allowTrailingComma: true });
        for (const event of Object.values(events))
          assert.deepEqual(json(hookFile).hooks[event].at(-1), agent.hook('pawl check --hook'));
        const servers = isToml ? parseToml(read(serverFile)).mcp_servers : json(serverFile).mcpServers;
        assert.deepEqual([servers.pawl.command, servers.pawl.args, errors], ['pawl', ['mcp'], []]);
        assert.match(read(skillFile), /^---\nname: pawl\n/);
        for (const [file, before] of Object.entries(files)) {
          assert.ok(keeps(p.read(file), before), p.read(file));
          if (kind.includes('Windows')) assert.doesNotMatch(p.read(file), /[^\r]\n/);
        }
        if (kind !== 'no files' && serverFile !== hookFile) assert.equal(servers.db.command, 'db');

        p.commit();
        const again = (await pawl(p, 'setup', name, '--json')).json;
        assert.ok(again.files.length > 1 && again.files.every(({ changed }) => !changed));
        assert.equal(p.git('status', '--short'), '');
      });
    }
  }

  it('lays out an addition as the file does, and leaves a comment beside its line', async () => {
    const p = folder({ '.mcp.json': '{\n\t"mcpServers": {\n\t\t"db": { "command": "db" } // Ours.\n\t}\n}' });
    assert.match(await setUp(p, 'claude'), /\.mcp\.json has comments/);
    assert.equal(
      p.read('.mcp.json'),
      '{\n\t"mcpServers": {\n\t\t"db": { "command": "db" }, // Ours.\n\t\t"pawl": {\n\t\t\t"command": "pawl",\n' +
        '\t\t\t"args": ["mcp"]\n\t\t}\n\t}\n}',
    );
  });

  for (const [name, files, message] of [
    ['claude', { '.claude/settings.json': '{"disableAllHooks":true}' }, /hooks off, with "disableAllHooks"/],
    ['codex', { '.codex/config.toml': '[features]\nhooks = false\n' }, /hooks off, with "features.hooks"/],
    [
      'gemini',
      { '.gemini/settings.json': '{"hooksConfig":{"enabled":false}}' },
      /hooks off, with "hooksConfig.enabled"/,
    ],
  ]) {
    it(`says that the settings of ${name} turn hooks off`, async () => {
      assert.match(await setUp(folder(files), name), message);
    });
  }

  it('keeps and names a hook, a server and a skill that were edited', async () => {
    const p = repository();
    await setUp(p, 'claude');
    p.write({
      '.claude/settings.json': p.read('.claude/settings.json').replaceAll('--hook', '--hook implement'),
      '.mcp.json': '{ "mcpServers": { "pawl": { "command": "./mine" } } }',
      '.claude/skills/pawl/SKILL.md': 'Mine.\n',
    }).commit();
    assert.match(
      await setUp(p, 'claude'),
      /--hook implement.*kept.*\n.*another server.*kept.*\n.*SKILL.md.*kept/,
    );
    assert.equal(p.git('status', '--short'), '');
  });

  for (const [name, file, text, message] of [
    [
      'claude',
      '.mcp.json',
      '{\n  "a": 1\n  "b": 2\n}',
      /\.mcp\.json:3:3: it is not valid JSON \(comma expected\)/,
    ],
    ['claude', '.mcp.json', '[]', /\.mcp\.json:1:1: it is not an object/],
    ['claude', '.mcp.json', Buffer.from('\ufeff{}', 'utf16le'), /not UTF-8/],
    ['claude', '.mcp.json/a', '', /not a file/],
    [
      'gemini',
      '.gemini/settings.json',
      '{"hooks":{"AfterAgent":{}}}',
      /1:24: "hooks.AfterAgent" is not a list/,
    ],
    ['codex', '.codex/config.toml', 'a = 1\nb =\n', /config\.toml:2:\d+: it is not valid TOML/],
    ['codex', '.codex/config.toml', 'mcp_servers = { db = { command = "db" } }', /\[mcp_servers\.NAME\]/],
    ['codex', '.agents', '', /SKILL\.md/],
  ]) {
    it(`writes nothing, and says ${message}`, async () => {
      const p = repository({ [file]: text });
      const { code, stderr } = await pawl(p, 'setup', name);
      assert.deepEqual([code, p.git('status', '--short')], [2, '']);
      assert.match(stderr, message);
    });
  }

  it('writes nothing if one file is read-only', async () => {
    const p = repository({ '.mcp.json': '{}' });
    chmodSync(p.path('.mcp.json'), 0o444);
    const { code, stderr } = await pawlWithoutRoot(p, 'setup', 'claude');
    assert.deepEqual([code, p.has('.claude')], [2, false]);
    assert.match(stderr, /Cannot write \.mcp\.json/);
  });

  it('writes through a link and keeps the mode, but not out of the project', async () => {
    const p = repository({ 'config/mcp.json': '{}' });
    chmodSync(p.path('config/mcp.json'), 0o600);
    symlinkSync('config/mcp.json', p.path('.mcp.json'));
    await setUp(p, 'claude');
    assert.ok(lstatSync(p.path('.mcp.json')).isSymbolicLink());
    assert.equal(statSync(p.path('config/mcp.json')).mode & 0o777, 0o600);
    assert.ok(JSON.parse(p.read('config/mcp.json')).mcpServers.pawl);

    const outside = folder();
    symlinkSync(outside.dir, p.path('.gemini'));
    assert.match((await pawl(p, 'setup', 'gemini')).stderr, /leads out of the project/);
    assert.deepEqual([outside.has('settings.json'), p.has('.agents')], [false, false]);
  });

  for (const install of ['global', 'project', 'missing']) {
    it(`writes a command for a ${install} install`, async () => {
      const p = greeter(undefined, {
        '.gitignore': 'node_modules\n',
        'package.json': '{}',
        'sub/package.json': '{}',
      });
      if (install === 'project') {
        mkdirSync(p.path('node_modules/.bin'), { recursive: true });
        symlinkSync(CLI, p.path('node_modules/.bin/pawl'));
      }
      await setUp(p, 'claude');
      const { command } = JSON.parse(p.read('.claude/settings.json')).hooks.Stop[0].hooks[0];
      assert.doesNotMatch(command, /\//);
      const PATH = { global: p.env.PATH, project: process.env.PATH, missing: folder().dir }[install];
      const { status, stdout } = spawnSync('/bin/sh', ['-c', command], {
        cwd: p.path('sub'),
        env: { ...process.env, ...p.env, PATH },
        input: '{}',
        encoding: 'utf8',
      });
      if (install === 'missing') assert.equal(status, 1);
      else assert.match(JSON.parse(stdout).reason, /Ada is not named/);
    });
  }

  it('names the agents that it knows', async () => {
    const { code, stderr } = await pawl(folder(), 'setup', 'constructor');
    assert.equal(code, 2);
    assert.match(stderr, /"claude", "codex", "gemini" or "copilot"/);
  });

  it('teaches a pipeline that is valid', () => {
    const [, yaml] = /```yaml\n(.*?)```/s.exec(skillText('pawl'));
    const { diagnostics } = compile('pipeline.yaml', () => yaml);
    assert.deepEqual(
      diagnostics.filter(({ severity }) => severity !== 'hint'),
      [],
    );
  });
});
