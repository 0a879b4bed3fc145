// Types the commands of "A pool of workers from nothing", with a port of its own.
import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { blocksOf } from '../docs/manual';
import { fromConda } from '../support/conda';
import { CLI, startProgram } from '../support/pawl';
import { freePort } from '../support/pool';
import { folder, Scratch } from '../support/scratch';

describe('the recipe for a pool of workers', () => {
  it('runs the pipeline of its page on the workers, and stops them', async () => {
    const blocks = (wanted) =>
      blocksOf('docs/workers.md').flatMap(({ language, text }) => (language === wanted ? text : []));
    const here = folder({
      'project/pipeline.yaml': blocks('yaml')[0],
      'bin/pawl': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    }).executable('bin/pawl');
    const project = new Scratch(here.path('project'));
    project.git('init', '-q');
    project.commit();
    const script = blocks('sh')
      .join('\n')
      .replaceAll('7233', String(await freePort()));
    const PATH = [here.path('bin'), join(fromConda('temporal'), 'bin'), process.env.PATH].join(delimiter);
    const env = { ...process.env, PATH, XDG_CONFIG_HOME: here.dir, XDG_STATE_HOME: here.path('state') };
    const endJobs = "trap 'jobs -p | xargs -r kill -9 2>/dev/null || true' EXIT";
    const { code, all } = await startProgram('bash', ['-ec', `${endJobs}\n${script}`], here, env).done;
    assert.equal(code, 0, all);
    assert.equal(project.read('parser.txt'), 'parser is built\n');
    assert.equal(all.match(/build\[\w+\] +passed .* on \d+@/g).length, 3, all);
    assert.doesNotMatch(all, /No workflows registered/);
    assert.match(all, /queue linux: 2 workers asked for work/);
    assert.equal(all.match(/Finishing the stages in hand/g).length, 2);
  });
});
