import assert from 'node:assert/strict';
import { win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeviceName, retryIfBusy } from '../../../runtime/system/files';
import { parseCim, parsePs } from '../../../runtime/system/processes';
import { shimFiles } from '../../../runtime/system/shells';
import { windowsStart } from '../../../runtime/system/windows-programs';
import { plainProject, project } from '../../support/project';

const shimOf = (interpreter, target) =>
  `@ECHO off\r\n  SET "_prog=${interpreter}"\r\n\r\nendLocal & title %COMSPEC% & "%_prog%"  "%dp0%\\${target}" %*\r\n`;

const DISK = {
  'C:/Windows/System32/bash.exe': '',
  'C:/Git/mingw64/bin/git.exe': '',
  'C:/Git/bin/bash.exe': '',
  'C:/Git/bin/sh.exe': '',
  'C:/msys/bash.exe': '',
  'C:/node js/node.exe': '',
  'C:/node js/npx.cmd': '',
  'C:/node js/node_modules/npm/bin/npx-cli.js': '',
  'C:/npm/gemini': '#!/bin/sh',
  'C:/npm/gemini.cmd': shimOf('node', 'gemini.js'),
  'C:/npm/snake.cmd': shimOf('python', 'snake.py'),
  'C:/npm/native.cmd': '@ECHO off\r\n"%dp0%\\native.exe"   %*\r\n',
  'C:/npm/pawl.cmd': shimFiles('pawl', ['C:\\Code.exe', 'C:\\100%\\cli.js'], { AS_NODE: '1' }, 'win32')[
    'pawl.cmd'
  ],
  'C:/work/node.exe': '',
  'C:/work/build.bat': 'echo %1',
};

const keyOf = (path) => win32.normalize(path).replaceAll('\\', '/');
const files = { has: (path) => keyOf(path) in DISK, read: (path) => DISK[keyOf(path)] };
const Path = '.;C:\\Windows\\System32;"C:\\node js";C:\\npm;C:\\Git\\mingw64\\bin';
const start = (argv, env = {}) => windowsStart({ argv, env: { Path, ...env } }, 'C:\\work', files);

describe('a program on Windows', () => {
  const NODE = 'C:\\node js\\node.exe';
  const VALUE = '"a" & %PATH%\n^';

  for (const [name, ...command] of [
    ['node', NODE],
    ['./node', 'C:\\work\\node.exe'],
    ['npx', NODE, 'C:\\node js\\node_modules\\npm\\bin\\npx-cli.js'],
    ['gemini', NODE, 'C:\\npm\\gemini.js'],
    ['gemini.cmd', NODE, 'C:\\npm\\gemini.js'],
    ['native', 'C:\\npm\\native.exe'],
    ['pawl', 'C:\\Code.exe', 'C:\\100%\\cli.js'],
    ['bash', 'C:\\Git\\bin\\bash.exe'],
    ['sh', 'C:\\Git\\bin\\sh.exe'],
    ['missing', 'missing'],
  ]) {
    it(`is started with no shell, and its arguments as they are: ${name}`, () => {
      assert.deepEqual(start([name, VALUE]).argv, [...command, VALUE]);
    });
  }

  it("gets the variables of Pawl's own shim", () => {
    assert.equal(start(['pawl']).env.AS_NODE, '1');
  });

  it("is looked for on a stage's own PATH, where a bash that is not WSL's stands", () => {
    assert.deepEqual(start(['bash'], { PATH: `C:\\msys;${Path}` }).argv, ['C:\\msys\\bash.exe']);
  });

  it('is refused if only cmd.exe could run it', () => {
    for (const name of ['./build', 'snake'])
      assert.throws(() => start([name]), /is a batch file.*as a string/);
  });
});

describe('a change to a file that another process has open', () => {
  function attempt(platform, code, refusals) {
    let tries = 0;
    const change = () => {
      if (++tries <= refusals) throw Object.assign(new Error(code), { code });
    };
    retryIfBusy(change, platform, () => {});
    return tries;
  }

  it('is tried again on Windows, for a while', () => {
    assert.equal(attempt('win32', 'EPERM', 3), 4);
    assert.throws(() => attempt('win32', 'EBUSY', 100), /EBUSY/);
  });

  it('fails at once for another cause, or on another system', () => {
    assert.throws(() => attempt('win32', 'ENOENT', 1), /ENOENT/);
    assert.throws(() => attempt('linux', 'EPERM', 1), /EPERM/);
  });
});

describe('the name of a device', () => {
  it("is no run's id on any system, since a run may move to Windows", async () => {
    assert.deepEqual(['NUL', 'com1.a', 'console', 'aux-1'].filter(isDeviceName), ['NUL', 'com1.a']);
    const { error } = await project('stages: [{ id: a, run: trace a }]').json(2, 'run', '--id', 'aux');
    assert.match(error.message, /device/);
  });
});

describe('a list of processes', () => {
  it('is read from ps, without zombies', () => {
    const line = (state) => `  412     1   400 ${state}   Tue Mar  4 09:05:07 2025     sleep 9 MARK=1`;
    const [{ carries, ...entry }] = parsePs(line('T+'));
    const start = Date.UTC(2025, 2, 4, 9, 5, 7);
    assert.deepEqual(entry, { pid: 412, parent: 1, session: 400, start, stopped: true });
    assert.deepEqual([carries('MARK'), carries('ARK'), parsePs(line('Z'))], [true, false, []]);
  });

  it('is read from PowerShell, without the idle process', () => {
    const entries = ['412 8 1700000000000\r', '0 0 1600000000000\r', ''].flatMap(parseCim);
    assert.deepEqual(
      entries.map(({ pid, parent, start }) => [pid, parent, start]),
      [[412, 8, 1_700_000_000_000]],
    );
  });
});

describe("a failed test's place", () => {
  it('is found in a URL that spells the folder otherwise', async () => {
    const p = plainProject(
      'root: a b\nstages: [{ id: a, gate: [{ tests: { run: cp junit "$PAWL_REPORT" } }] }]',
    );
    const failure = `<failure message="no">at ${pathToFileURL(p.path('a b/cart.mjs'))}:3:1</failure>`;
    p.write({ 'a b/junit': `<testsuite><testcase name="cart">${failure}</testcase></testsuite>` });
    assert.match((await p.json(1, 'check', 'a')).criteria[0].output, /\(cart\.mjs:3\)/);
  });
});
