// A real VS Code with pawl.vsix installed, and a browser to look at it with.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { fromConda, onPath } from '../../support/conda';
import { until } from '../../support/pawl';
import { folder } from '../../support/scratch';
import { Window } from './window';

const ROOT = join(__dirname, '..', '..', '..');

const SETTINGS = {
  'files.autoSave': 'off',
  'editor.cursorBlinking': 'solid',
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
  // It would announce the ports of whatever else runs on the machine, among Pawl's notifications.
  'remote.autoForwardPorts': false,
  'extensions.ignoreRecommendations': true,
  'security.workspace.trust.startupPrompt': 'never',
};

/** Starts a code-server, which is VS Code served to a browser, and gives its address. */
async function startServer(flags) {
  const prefix = fromConda('code-server');
  const home = folder({ 'data/User/settings.json': JSON.stringify(SETTINGS) });
  // Its own Node: under an older one, which its launcher would pick up, no extension activates.
  const node = join(prefix, 'bin', 'node');
  const args = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    ...['--config', home.path('config.yaml'), '--user-data-dir', home.path('data')],
    ...['--extensions-dir', home.path('extensions'), '--disable-telemetry', '--disable-update-check'],
  ];
  const env = {
    PATH: process.env.PATH,
    HOME: home.dir,
    // The worktrees and the git identity that the tests' own commands have.
    XDG_STATE_HOME: process.env.XDG_STATE_HOME,
    GIT_CONFIG_GLOBAL: process.env.GIT_CONFIG_GLOBAL,
    EXTENSIONS_GALLERY: '{}',
    // Each window starts an extension host, which need not be compiled again.
    NODE_COMPILE_CACHE: home.path('bytecode'),
  };
  execFileSync(node, [...args, '--install-extension', join(ROOT, 'pawl.vsix')], { env, stdio: 'pipe' });

  args.push('--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy', '--ignore-last-opened');
  const server = spawn(node, [...args, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(server, 'exit');
  const kill = () =>
    server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.on('exit', kill);
  stops.push(() => kill() && exited);
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));

  return until(() => {
    if (server.exitCode !== null) throw new Error(`code-server did not start:\n${log}`);
    return /listening on (http:\S+)/.exec(log)?.[1];
  });
}

/** Its profile is on disk, so that it fetches and compiles VS Code once for all windows. */
async function startBrowser() {
  const browser = await chromium.launchPersistentContext(folder().dir, {
    executablePath: findChromium(),
    viewport: { width: 1100, height: 720 },
    args: ['--disable-gpu'],
  });
  stops.push(() => browser.close());
  return browser;
}

function findChromium() {
  const found =
    process.env.PAWL_TEST_CHROMIUM ??
    onPath('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome');
  if (!found)
    throw new Error('These tests need Chromium. Install it, or set PAWL_TEST_CHROMIUM to its path.');
  return found;
}

// All suites share one browser, and one server for each setting of workspace trust.
const shared = {};
const stops = [];
after(async () => {
  for (const stop of stops.reverse()) await stop();
});

/**
 * Gives the enclosing suite a VS Code, and returns a function that opens a folder in a new window, with
 * its pipeline or another file in the editor, or null for none.
 * A failed test leaves a screenshot in .cache/screenshots.
 */
export function useVSCode({ askForTrust = false } = {}) {
  let url = '';
  let windows = [];
  before(async function () {
    this.timeout(900_000);
    shared.browser ??= await startBrowser();
    if (askForTrust) url = shared.asking ??= await startServer([]);
    else url = shared.trusting ??= await startServer(['--disable-workspace-trust']);
  });
  afterEach(async function () {
    for (const window of windows.filter(({ page }) => !page.isClosed())) {
      if (this.currentTest.state === 'failed') await window.screenshot(this.currentTest.title);
      await window.close();
    }
    windows = [];
  });

  return async (scratch, file = 'pipeline.yaml') => {
    const page = await shared.browser.newPage();
    const window = new Window(page, scratch, join(ROOT, '.cache', 'screenshots'));
    windows.push(window);
    // VS Code keeps its layout, its history and the folders that it trusts in the browser.
    const devtools = await shared.browser.newCDPSession(page);
    await devtools.send('Storage.clearDataForOrigin', {
      origin: new URL(url).origin,
      storageTypes: 'cookies,indexeddb,local_storage',
    });
    await page.goto(`${url}?folder=${encodeURIComponent(scratch.dir)}`);
    if (file) await window.open(file);
    return window;
  };
}
