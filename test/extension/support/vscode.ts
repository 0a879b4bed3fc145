// A real VS Code with pawl.vsix installed, and a browser to look at it with.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium as browsers } from 'playwright-core';
import { until } from '../../support/pawl';
import { folder } from '../../support/scratch';
import { chromium, codeServer } from './programs';
import { Window } from './window';

const ROOT = join(__dirname, '..', '..', '..');

const SETTINGS = {
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off', strings: 'off' },
  'workbench.startupEditor': 'none',
  'workbench.reduceMotion': 'on',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'window.title': '${activeEditorShort}',
  'window.commandCenter': false,
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'extensions.ignoreRecommendations': true,
  'security.workspace.trust.startupPrompt': 'never',
};

async function launch(flags) {
  const prefix = codeServer();
  const executablePath = chromium();
  const home = folder({ 'data/User/settings.json': JSON.stringify(SETTINGS) });
  // Its own Node: under an older one, which its launcher would pick up, no extension activates.
  const node = join(prefix, 'bin', 'node');
  const args = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    ...['--config', home.path('config.yaml'), '--user-data-dir', home.path('data')],
    ...['--extensions-dir', home.path('extensions'), '--disable-telemetry', '--disable-update-check'],
  ];
  const env = { PATH: process.env.PATH, HOME: home.dir, EXTENSIONS_GALLERY: '{}' };
  execFileSync(node, [...args, '--install-extension', join(ROOT, 'pawl.vsix')], { env, stdio: 'pipe' });

  args.push(
    '--bind-addr',
    '127.0.0.1:0',
    '--auth',
    'none',
    '--disable-proxy',
    '--ignore-last-opened',
    ...flags,
  );
  const server = spawn(node, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(server, 'exit');
  const kill = () =>
    server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.on('exit', kill);
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));

  const browser = await browsers.launch({ executablePath });
  const url = await until(() => {
    if (server.exitCode !== null) throw new Error(`code-server did not start:\n${log}`);
    return /listening on (http:\S+)/.exec(log)?.[1];
  });
  async function stop() {
    await browser.close();
    kill();
    await exited;
  }
  return { browser, url, stop };
}

/**
 * Gives the enclosing suite a VS Code, and returns a function that opens a folder in a new window, with
 * its pipeline or another file in the editor, or null for none.
 * A failed test leaves a screenshot in .cache/screenshots.
 */
export function useVSCode({ askForTrust = false } = {}) {
  let vscode = null;
  let windows = [];
  before(async function () {
    this.timeout(900_000);
    vscode = await launch(askForTrust ? [] : ['--disable-workspace-trust']);
  });
  afterEach(async function () {
    for (const window of windows.filter(({ page }) => !page.isClosed())) {
      if (this.currentTest.state === 'failed') await window.screenshot(this.currentTest.title);
      await window.close();
    }
    windows = [];
  });
  after(() => vscode?.stop());

  return async (scratch, file = 'pipeline.yaml') => {
    const page = await vscode.browser.newPage({ viewport: { width: 1100, height: 720 } });
    const window = new Window(page, join(ROOT, '.cache', 'screenshots'));
    windows.push(window);
    await page.goto(`${vscode.url}?folder=${encodeURIComponent(scratch.dir)}`);
    if (file) await window.open(file);
    return window;
  };
}
