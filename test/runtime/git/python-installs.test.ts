import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { copyIgnored } from '../../../runtime/git/worktrees/copy-ignored';
import { installsFrom } from '../../../runtime/git/worktrees/python-installs';
import { folder } from '../../support/scratch';

const SITE = 'venv/lib/python3/site-packages';

describe('a copied virtual environment', () => {
  it("leads to the worktree's code and its own Python, and leaves the original alone", () => {
    const [from, to] = [folder(), folder({ 'my tree/src/app.py': '' })];
    const paths = (top) => `${top}\n${top}/src\n${from.dir}-other/src\n`;
    from.write({
      'venv/pyvenv.cfg': '',
      'venv/bin/python': '#!/bin/sh\necho "$0"\n',
      'venv/bin/pytest': `#!${from.path('venv/bin/python')}\nimport pytest\n`,
      [`${SITE}/app.pth`]: paths(from.dir),
      [`${SITE}/built.pth`]: from.path('build'),
    });
    for (const name of ['python', 'pytest']) chmodSync(from.path(`venv/bin/${name}`), 0o755);
    const warnings = copyIgnored(from.dir, to.path('my tree'), { link: [], copy: ['venv'] });
    assert.match(warnings.join(), /own code \(built\.pth\)/);
    assert.equal(to.read(`my tree/${SITE}/app.pth`), paths(to.path('my tree')));
    assert.equal(from.read(`${SITE}/app.pth`), paths(from.dir));
    const python = execFileSync(to.path('my tree/venv/bin/pytest'), { encoding: 'utf8' });
    assert.equal(python.trim(), to.path('my tree/venv/bin/python'));
  });

  it('is seen to hold a copy of the project, which an editable install is not', () => {
    const top = folder();
    const origin = (more) => JSON.stringify({ url: pathToFileURL(top.dir).href, dir_info: more });
    top.write({
      [`${SITE}/a.dist-info/direct_url.json`]: origin({}),
      [`${SITE}/b.dist-info/direct_url.json`]: origin({ editable: true }),
    });
    assert.deepEqual(installsFrom(top.path('venv'), top.dir), [
      top.path(`${SITE}/a.dist-info/direct_url.json`),
    ]);
  });
});
