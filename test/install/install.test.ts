// Each route builds Pawl on another Node, and what it installs is then used on all of them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { DOCS } from '../docs/manual';
import { consumer, itServesAsDependency } from '../library/consumer';
import { folder, type Scratch } from '../support/scratch';
import { doMainJob } from './main-job';
import { environment, freshClone, NODES, nodeFolder, readmeCommands, typeIn } from './routes';

describe('installing by the README', () => {
  let source: Scratch;
  before(() => {
    source = freshClone();
  });

  /** `install` gives the folder that has the command. */
  function itDoesTheMainJob(install) {
    let bin: string;
    before(() => {
      bin = install();
    });
    for (const major of NODES) {
      it(`does the main job on Node ${major}`, () => doMainJob(environment(major, bin), major));
    }
  }

  describe('in a clone, with Node 20', () => {
    itDoesTheMainJob(() => typeIn(source, readmeCommands('npm pack'), { major: 20, source }));
  });

  describe('from a git URL, with Node 22', () => {
    itDoesTheMainJob(() => typeIn(folder(), readmeCommands('npm pack git+URL'), { major: 22, source }));
  });

  describe('from a git URL into a project, with Node 24', () => {
    let project: Scratch;
    itDoesTheMainJob(() => {
      project = consumer();
      typeIn(project, readmeCommands('npm install --save-dev git+URL'), { major: 24, source });
      return project.path('node_modules/.bin');
    });
    for (const major of NODES) {
      describe(`as a library on Node ${major}`, () => {
        itServesAsDependency(() => ({ dir: project.dir, program: join(nodeFolder(major), 'node') }));
      });
    }
  });

  // The tests of the extension install this file in a real VS Code.
  describe('the extension', () => {
    const unzip = (flag, ...names) =>
      execFileSync('unzip', [flag, source.path('pawl.vsix'), ...names], { encoding: 'utf8' });

    before(() => {
      const [build, install] = readmeCommands('npm run vsix');
      assert.equal(install, 'code --install-extension pawl.vsix');
      typeIn(source, [build], { major: 20, source });
    });

    it('holds only what it needs', () => {
      const files = [
        'LICENSE.txt',
        'NOTICES.txt',
        'dist/acp.js',
        'dist/cli.js',
        'dist/commands.js',
        'dist/extension.js',
        'dist/graph/main.js',
        'dist/graph/style.css',
        'dist/mcp.js',
        'dist/reaper.js',
        'dist/server.js',
        ...[...DOCS].sort(),
        'media/icon.png',
        'media/pawl.svg',
        'package.json',
        'readme.md',
        'walkthrough/check.md',
        'walkthrough/review.md',
        'walkthrough/run.md',
        'walkthrough/write.md',
      ];
      assert.deepEqual(unzip('-Z1').trim().split('\n').sort(), [
        '[Content_Types].xml',
        'extension.vsixmanifest',
        ...files.map((file) => `extension/${file}`),
      ]);
    });

    it('has a command line that prints the manual', () => {
      const unpacked = source.path('.cache/unpacked');
      unzip('-q', '-d', unpacked);
      const cli = `${unpacked}/extension/dist/cli.js`;
      assert.match(execFileSync(process.execPath, [cli, 'docs', 'gates'], { encoding: 'utf8' }), /^# Gates/);
    });

    it("has the package's version, and the licences of both its own bundles and the command line's", () => {
      const { version } = JSON.parse(unzip('-p', 'extension/package.json'));
      assert.equal(version, JSON.parse(source.read('package.json')).version);
      const notices = unzip('-p', 'extension/NOTICES.txt');
      for (const name of ['vscode-languageclient', 'commander', 'yaml'])
        assert.ok(notices.includes(`=\n${name} `), name);
    });
  });
});
