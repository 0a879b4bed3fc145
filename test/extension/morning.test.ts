import assert from 'node:assert/strict';
import { pawl } from '../support/pawl';
import { repository } from '../support/scratch';
import { useVSCode } from './support/vscode';

const PIPELINE = `version: 2
name: port
worktree: true
checkpoint: { files: commit }
agents:
  coder: { command: [sh, coder.sh], protocol: stdin }
stages:
  - id: smoke
    gate:
      - require: The app shall start.
        run: test -e "$PAWL_RUN_DIR/../started" || { touch "$PAWL_RUN_DIR/../started"; false; }
        retry: { attempts: 2, delay: 1ms }
  - id: port
    for-each: [billing, search, users]
    on-fail: continue
    prompt: Port modules/\${{ item }}.js to the new API.
    env: { MODULE: "\${{ item }}" }
    gate:
      - require: The module shall call the new API.
        run: grep -q fetchV2 "modules/$MODULE.js" || { echo "It still calls fetchV1"; false; }
`;

// It ports search only once it has been given a hint.
const CODER = `task=$(cat)
pawl usage --cost 0.42 --tokens 18300
case "$MODULE $task" in search*paging* | billing* | users*) sed -i s/fetchV1/fetchV2/ "modules/$MODULE.js" ;; esac
`;

describe("a night's morning", () => {
  const open = useVSCode();

  it('leads from the notification, through a failed instance and a caution, to the merged branch', async () => {
    const modules = ['billing', 'search', 'users'];
    const scratch = repository({
      'pipeline.yaml': PIPELINE,
      'coder.sh': CODER,
      '.gitignore': '.vscode/\n',
      ...Object.fromEntries(
        modules.map((name) => [`modules/${name}.js`, `export default fetchV1('/${name}');\n`]),
      ),
    });
    await pawl(scratch, 'run', '--id', 'night');
    const window = await open(scratch);
    await window.lens(
      /^Elsewhere: ! Passed with 1 failed stage and 1 caution .*Redo Failed \| Diff \| Merge Branch$/,
    );
    await window.picture('morning 1 notification');
    await window.notification(/^port passed with 1 caution, though port\[search\] failed/, 'Show Runs');
    await window.row(/^\[search\], Failed · \$0\.42/);
    await window.row(/^It still calls fetchV1/);
    await window.row(/^flaky: It passed after 1 failed try/);
    await window.picture('morning 2 runs');

    await window.clickLens('Redo Failed');
    await window.prompt(/Redo port\[search\]/);
    await window.picture('morning 3 redo');
    await window.reply(/Redo port\[search\]/, 'Use the paging call.');
    await window.row(/^port, Passed · \$1\.68/);
    await window.picture('morning 4 passed');
    await window.notification(/^port passed with 1 caution\./, 'Show Changes');
    await window.sees('.multiDiffEditor', /billing.*search.*users/s);
    await window.picture('morning 5 changes');

    await window.titleButton('Merge Branch').click();
    await window.sees('.monaco-dialog-box', /flaky/);
    await window.picture('morning 6 merge');
    await window.dialog(/Merge pawl\/night into main\?/, 'Merge Anyway');
    await window.row(/^Passed.*, merged/);
    await window.picture('morning 7 merged');
    for (const name of modules) assert.match(scratch.read(`modules/${name}.js`), /fetchV2/);
  });
});
