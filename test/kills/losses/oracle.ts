// What must hold after every command. A mark is a line that was written once, by a person or by work.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fold } from '../../../runtime/reading/fold';
import { WHOLE } from './scenarios';
import type { Site } from './site';

interface Written {
  mark: string;
  folder: string;
  file: string;
  /** The run with which `gc` may remove it: the one whose stage wrote it, or whose checkpoints hold it. */
  run?: string;
  /** A person's edit to a run that had stopped. Only `--restore` may move it to a checkpoint. */
  inPlace?: boolean;
}

const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

const isThere = ({ mark, folder, file }: Written) => textOf(join(folder, file)).includes(`${mark}\n`);

export class Oracle {
  private readonly written = new Map<string, Written>();
  /** What a stage wrote, and a person had to write again. */
  private readonly adopted = new Set<string>();
  private readonly parents = new Map<string, string>();

  constructor(private readonly site: Site) {}

  add(written: Written) {
    this.written.set(written.mark, written);
  }

  adopt(written: Written) {
    this.add(written);
    this.adopted.add(written.mark);
  }

  allowRestore() {
    for (const written of this.written.values()) written.inPlace = false;
  }

  /** The files that a stage wrote the last time that it worked, in this run or the one that it was forked from. */
  filesOf(run: string, stage: string): Written[] {
    const last = new Map();
    for (const [by, at, name, mark, folder] of this.site.traced('wrote'))
      if (by === run && at === stage) last.set(name, { mark, folder, file: `made/${name}`, run });
    const parent = this.parents.get(run);
    return last.size > 0 || !parent ? [...last.values()] : this.filesOf(parent, stage);
  }

  check() {
    const { site } = this;
    assert.deepEqual(site.traced('damaged'), [], 'Work or a check was given damaged files');
    assert.ok(site.traced('effect').length <= 1, 'An effect was repeated');
    const runs = site.runs();
    for (const { id, parent } of runs) if (parent) this.parents.set(id, parent);
    for (const run of runs)
      for (const written of this.passedFiles(run))
        this.add({ ...written, folder: run.workspace, run: run.id });

    const saved = new Set();
    for (const run of runs) {
      for (const mark of this.inCheckpoints(run)) {
        saved.add(mark);
        const written = this.written.get(mark);
        // No `gc` may touch the person's own folder.
        if (written && !(written.folder === site.project.dir && isThere(written))) written.run ??= run.id;
      }
    }
    const remains = (run) => runs.some(({ id }) => id === run);
    const moved = [...this.written.values()].filter(
      (each) => (!each.run || remains(each.run)) && !isThere(each),
    );
    if (moved.some(({ mark }) => !saved.has(mark))) for (const mark of this.inBranches()) saved.add(mark);
    const lost = moved.filter(({ mark }) => !saved.has(mark));
    assert.deepEqual(lost, [], 'These are in no workspace, branch or checkpoint');
    const undone = moved.filter(({ inPlace }) => inPlace);
    assert.deepEqual(undone, [], "A person's edits were undone, and they had not given --restore");
  }

  /** For a run that a command has just brought to rest. */
  checkResult(run) {
    for (const { mark, file } of this.passedFiles(run)) {
      const whole = `${mark}\n${WHOLE}`;
      assert.equal(textOf(join(run.workspace, file)), whole, `${file} is not as its stage passed with it`);
      if (run.status === 'passed' && run.branch)
        assert.equal(
          `${this.site.project.git('show', `${run.branch}:${file}`)}\n`,
          whole,
          `${run.branch}:${file}`,
        );
    }
    if (run.status === 'passed')
      this.site.project.git('fsck', '--connectivity-only', '--no-reflogs', '--no-dangling');
  }

  /** Once every run is removed, the only worktrees are some that a person has worked in, or that `gc` kept for their edit. */
  checkNoLitter() {
    const { project } = this.site;
    const home = join(project.env.XDG_STATE_HOME, 'pawl', 'worktrees');
    const names = [home, project.path('.git/worktrees')].flatMap((each) =>
      existsSync(each) ? readdirSync(each) : [],
    );
    const edited = [...this.written.values()].filter(({ mark }) => mark.startsWith('mark-person'));
    // A fork has the notes as they were, which no commit has, and nor has the workspace after another edit.
    const hasOlderNotes = (name) =>
      edited.filter(({ folder, file }) => folder === project.dir && file === 'notes').length > 1 &&
      new RegExp(`Left the worktree \\S+/${name} .* in no commit, to notes\\.`).test(
        this.site.transcript.join('\n'),
      );
    const litter = names.filter(
      (name) =>
        !name.includes('.') &&
        !edited.some(({ folder }) => folder === join(home, name)) &&
        !hasOlderNotes(name),
    );
    assert.deepEqual(litter, [], 'Worktrees were left behind');
  }

  private passedFiles({ id, stages }): Written[] {
    return stages
      .filter(({ status }) => status === 'passed')
      .flatMap((stage) => this.filesOf(id, stage.id))
      .filter(({ mark }) => !this.adopted.has(mark));
  }

  /** A checkpoint has the workspace's files, and may have a worktree's. It also fails if one cannot be read. */
  private inCheckpoints({ dir }) {
    const trees = new Fold(dir).state.checkpoints
      .flatMap(({ tree, isolated }) => [tree, isolated])
      .filter(Boolean);
    const { lines, errors } = this.marksIn('.git/pawl/files.git', [...new Set(trees)]);
    assert.equal(errors, '', 'A checkpoint cannot be read');
    return lines;
  }

  private inBranches() {
    return this.marksIn('.git', this.git('.git', 'rev-list', '--ignore-missing', '--branches').lines).lines;
  }

  private marksIn(gitDir, trees) {
    return trees.length > 0 ? this.git(gitDir, 'grep', '-h', '^mark-', ...trees) : { lines: [], errors: '' };
  }

  private git(gitDir, ...args) {
    const { stdout, stderr } = spawnSync('git', [`--git-dir=${gitDir}`, ...args], {
      cwd: this.site.project.dir,
      encoding: 'utf8',
    });
    return { lines: stdout.split('\n').filter(Boolean), errors: stderr };
  }
}
