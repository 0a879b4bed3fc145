// What a run does about people and work that use git. It is run for each way in which git stores refs.
import assert from 'node:assert/strict';
import { project } from './project';
import { folder, Scratch } from './scratch';

const pipeline = (stages, files = 'snapshot') => JSON.stringify({ checkpoint: { files }, stages });
const commits = (name) => `echo ${name} >> ${name}; git add ${name}; git commit -qm ${name}`;
const subjects = (p, branch = 'pawl/r') => p.git('log', '--format=%s', `main..${branch}`).split('\n').join();
const tip = (p, name = 'pawl/r') => p.git('rev-parse', name);
const APPROVAL = [{ require: 'The change shall be good.', approve: 'Is it?' }];
const AB = [
  { id: 'a', run: 'echo 1 > a' },
  { id: 'b', run: 'echo 2 > b' },
  { id: 'c', run: 'echo 3 > c' },
];

async function says(p, code, ...args) {
  const result = await p.pawl(...args);
  assert.equal(result.code, code, result.all);
  return result.all.replace(/\s+/g, ' ');
}

const worktreeOf = async (p) => new Scratch((await p.json(0, 'status', 'r')).workspace);

const CHANGES = {
  amend: (w) => [w.write({ mine: '' }).git('add', 'mine'), w.git('commit', '--amend', '--no-edit')],
  commit: (w) => w.write({ mine: '' }).commit('Mine'),
  rebase: (w) => w.git('rebase', '--onto', 'HEAD~2', 'HEAD~1'),
  reset: (w) => w.git('reset', '--hard', 'HEAD~'),
};

export function describeGitUse() {
  describe("a person's change to the run's branch", () => {
    for (const [name, change] of Object.entries(CHANGES)) {
      it(`is kept through a resume and a rewind: ${name}`, async () => {
        const p = project(pipeline(AB, 'commit'));
        await p.pawl('run', '--id', 'r', '--until', 'b');
        const other = folder();
        p.git('worktree', 'add', other.dir, 'pawl/r');
        change(other);
        p.git('worktree', 'remove', other.dir);
        const theirs = tip(p);
        const warning =
          /pawl\/r was left as it is, because it has changes that Pawl did not make.*?end at (\w+)/;
        assert.match(await says(p, 0, 'resume'), warning);
        const [, end] = warning.exec(await says(p, 0, 'rewind', '--before', 'a'));
        assert.equal(tip(p), theirs);
        p.git('branch', '-f', 'pawl/r', end);
        await says(p, 0, 'resume');
        assert.equal(subjects(p), 'c,b,a');
      });
    }

    for (const files of ['snapshot', 'commit']) {
      it(`is built on in the run's worktree, with files: ${files}`, async () => {
        const p = project(
          pipeline(
            ['a', 'b'].map((id) => ({ id, run: commits(id) })),
            files,
          ),
        );
        await p.pawl('run', '--id', 'r', '--worktree', '--until', 'a');
        CHANGES.amend(await worktreeOf(p));
        const theirs = tip(p);
        assert.match(await says(p, 0, 'resume'), /changes that Pawl did not make. They are kept/);
        assert.deepEqual([subjects(p), tip(p, 'pawl/r~')], ['b,a', theirs]);
        await says(p, 0, 'fork', 'r', '--before', 'a', '--id', 'f');
        assert.equal(tip(p, 'pawl/f'), tip(p, 'main'));
        assert.match(await says(p, 0, 'rewind', 'r', '--before', 'a', '--restore'), /goes back no further/);
        assert.equal(tip(p), theirs);
      });

      it(`is not seen in the commit of work that waited or was killed, with files: ${files}`, async () => {
        const p = project(pipeline([{ id: 'a', run: `${commits('a')}; hold a`, gate: APPROVAL }], files));
        await p.killAt('a', 'run', '--id', 'r', '--worktree');
        assert.doesNotMatch((await says(p, 3, 'resume')) + (await says(p, 0, 'approve')), /warning/);
        assert.deepEqual([subjects(p), p.git('show', 'pawl/r:a')], ['a', 'a']);
      });
    }
  });

  describe('work that uses git', () => {
    const ways = {
      'switches branch': `git switch -qC side; ${commits('a')}`,
      'detaches the head': `git switch -q --detach; ${commits('a')}`,
      'commits and resets': `${commits('x')}; git reset -q --hard HEAD~; ${commits('a')}`,
      'amends on another branch': `git switch -qC side; ${commits('a')}; pawl step first -- true; git commit -q --amend -m again`,
    };
    for (const [name, run] of Object.entries(ways)) {
      for (const files of ['snapshot', 'commit']) {
        it(`${name}, and the branch of its worktree has the result, with files: ${files}`, async () => {
          const p = project(
            pipeline(
              [
                { id: 'a', run },
                { id: 'b', run: commits('b') },
              ],
              files,
            ),
          );
          assert.doesNotMatch(await says(p, 0, 'run', '--id', 'r', '--worktree'), /warning/);
          assert.equal(p.git('diff', '--name-only', 'main', 'pawl/r'), 'a\nb');
          const branches = () => p.git('for-each-ref', 'refs/heads/main', 'refs/heads/side');
          const before = branches();
          const said = await says(p, 0, 'rewind', '--before', 'a');
          assert.deepEqual([tip(p), branches()], [tip(p, 'main'), before]);
          assert.equal((await worktreeOf(p)).git('status', '--short', '--branch'), '## pawl/r');
          if (run.includes('side'))
            assert.match(said, RegExp(`${tip(p, 'side')}.*?was rewound. It is still on side`));
        });
      }
    }

    it("keeps the run's commits when it leaves them for another branch", async () => {
      const p = project(
        pipeline([
          { id: 'a', run: commits('a') },
          { id: 'b', run: `git switch -qc pages main; ${commits('b')}` },
        ]),
      );
      assert.match(await says(p, 0, 'run', '--id', 'r', '--worktree'), /is on pages.*could not follow/);
      assert.deepEqual([subjects(p, 'pawl/r~'), p.git('diff', 'pages', 'pawl/r')], ['a', '']);
    });

    for (const workspace of ['write', 'isolated']) {
      it(`has its result committed, and its stash entry named, with workspace: ${workspace}`, async () => {
        const run = `git switch -qc side; ${commits('a')}; touch x; git stash -qum Aside; touch b; git stash -qu; git stash pop`;
        const p = project(pipeline([{ id: 'a', workspace, run }], 'commit'));
        p.write({ mine: '' }).git('stash', '-u');
        const said = await says(p, 0, 'run', '--id', 'r');
        assert.deepEqual(said.match(/stash@\S+ in your stash: \w+/g), [
          `stash@{0} in your stash: ${tip(p, 'stash')}`,
        ]);
        assert.doesNotMatch(said, /The commit/);
        assert.equal(p.git('diff', '--name-only', 'main', 'pawl/r'), 'a\nb');
      });

      it(`has the commit of a failed attempt named, and no other, with workspace: ${workspace}`, async () => {
        const run = `git switch -qc try$PAWL_ATTEMPT; ${commits('a')}; git switch -q --detach main; test $PAWL_ATTEMPT = 2`;
        const p = project(pipeline([{ id: 'a', workspace, run, retry: { attempts: 2, files: 'restore' } }]));
        const said = await says(p, 0, 'run', '--id', 'r');
        assert.deepEqual(said.match(/(?<=The commit )\w+/g), [tip(p, 'try1')]);
        assert.match(said, /did not pass. It is still on try1/);
      });
    }

    it('has its stash entry put down to it, and not to an isolated stage that ends first', async () => {
      const marks = folder().dir;
      const after = (name) => `until test -e ${marks}/${name}; do sleep 0.05; done`;
      const stages = [
        {
          id: 'a',
          run: `${after('began')}; touch x; git stash -qu; touch ${marks}/stashed; ${after('ended')}`,
        },
        { id: 'b', needs: [], run: `touch ${marks}/began; ${after('stashed')}` },
        { id: 'c', needs: ['b'], run: `touch ${marks}/ended` },
      ];
      const p = project(pipeline(stages.map((stage) => ({ ...stage, workspace: 'isolated' }))));
      const said = await says(p, 0, 'run', '--jobs', '2');
      assert.deepEqual(said.match(/Stage \w left stash/g), ['Stage a left stash']);
    });

    it("has its commit named when it is rejected, but not the person's", async () => {
      const p = project(pipeline([{ id: 'a', run: commits('a'), gate: APPROVAL }]));
      assert.doesNotMatch(await says(p, 3, 'run'), /warning/);
      p.commit('Mine');
      const said = await says(p, 1, 'reject', '-m', 'No');
      assert.deepEqual(said.match(/(?<=The commit )\w+/g), [tip(p, 'main~')]);
    });

    it('has its commit named when its group fails', async () => {
      const stages = [
        { id: 'a', run: commits('a') },
        { id: 'b', run: 'false' },
      ];
      const p = project(pipeline([{ id: 'g', 'on-fail': 'continue', stages }]));
      assert.match(await says(p, 0, 'run'), RegExp(`${tip(p, 'main')} was made while stage g/a worked`));
    });

    it('has its commit named when a resume restores it after a kill', async () => {
      const p = project(pipeline([{ id: 'a', run: `${commits('a')} --allow-empty; hold a` }]));
      await p.killAt('a', 'run');
      const killed = tip(p, 'main');
      assert.deepEqual((await says(p, 0, 'resume')).match(/(?<=The commit )\w+/g), [killed]);
    });

    it('has a resume ask first if a person moved the head after the kill', async () => {
      const p = project(pipeline([{ id: 'a', run: 'touch a; hold a' }]));
      await p.killAt('a', 'run');
      p.git('commit', '--allow-empty', '-m', 'Mine');
      assert.equal((await p.json(2, 'resume')).error.code, 'files-changed');
      assert.doesNotMatch(await says(p, 0, 'resume', '--restore'), /The commit/);
    });

    it('is not blamed for what a person does in their own checkout meanwhile', async () => {
      const p = project(pipeline([{ id: 'a', run: 'hold a; false' }]));
      const { done } = p.start('run', '--worktree');
      await p.held('a');
      p.commit('Mine').write({ mine: '' }).git('stash', '-u');
      p.release('a');
      assert.doesNotMatch((await done).all, /warning/);
    });
  });
}
