// Someone who sees a run through to its end. They tell the truth, and may meddle on the way.

import { walkStages } from '../../compiler/stage-walk';
import { openRequests } from '../../runtime/core/state';
import type { Target } from '../../runtime/operations/rewind';
import type { FilesChoice } from '../../runtime/owner/files/shown-files';
import type { Decision } from '../../runtime/owner/person-decisions';
import type { Request, RunSummary } from '../../runtime/summary';
import { Editor } from './editor';
import { Breach } from './oracle';
import { ancestorsOf } from './paths';
import { Pawl } from './pawl';
import type { Random } from './random';
import { renumbers, revise } from './revise';

const failureOf = ({ id, attempts, finished }) => `${id} ${attempts} ${finished}`;

export class Person {
  private readonly seen = new Set<string>();
  /** False once they have done something after which the result may rightly differ. */
  comparable = true;
  private readonly random: Random;
  private readonly editor: Editor;
  private readonly meddles: boolean;
  /** The same person, as they see to the run's fork. */
  private withFork: Person | undefined;
  private revised = false;
  /** Whether they run `gc`, and remove worktrees and unused commits, between commands. */
  private readonly tidy: boolean;

  /** `whims` is how many times they may meddle, and `haste` how likely they are to answer a request at once. */
  constructor(
    private readonly pawl: Pawl,
    private whims: number,
    private readonly haste: number,
  ) {
    this.random = pawl.machine.random;
    this.editor = new Editor(pawl, () => (this.comparable = false));
    pawl.onLoss = () => this.noteLoss();
    this.meddles = whims > 0;
    this.tidy = whims > 0 && this.random.chance(0.6);
    pawl.onRequest = () => this.random.chance(haste) && this.answerOwner();
  }

  /** Goes to and fro between the run and its fork, until both have ended. */
  async finish(): Promise<RunSummary> {
    const ended = new Set<Person>();
    for (let commands = 0; commands < 500; commands++) {
      const open = [this, this.withFork].filter((person) => person && !ended.has(person));
      if (open.length === 0) return this.pawl.status();
      const person = this.random.pick(open);
      if (!(await person.step())) ended.add(person);
    }
    throw new Breach('rest', 'this one goes on for ever');
  }

  /** Gives one command. False if the run has ended. */
  private async step(): Promise<boolean> {
    const { pawl } = this;
    if (this.tidy && this.random.chance(0.3)) this.clearAway();
    if (!pawl.store.runs.includes(pawl)) return false;
    pawl.machine.onIdle = () => this.meddles && this.interrupt();
    if (pawl.state?.rest?.status === 'failed') this.noteFailures();
    if (!pawl.state) await pawl.run();
    else if (this.whim(0.25)) await this.meddle();
    else return this.proceed();
    return true;
  }

  private noteFailures(): void {
    for (const stage of this.pawl.status().stages) {
      if (stage.status === 'failed') this.seen.add(failureOf(stage));
    }
  }

  /** Does what the run needs next. False if it has ended. */
  private async proceed(): Promise<boolean> {
    const { pawl } = this;
    const { status, stages, waiting } = pawl.status();
    if (status === 'passed') return false;
    if (status === 'failed') {
      const { proven } = pawl.oracle;
      if (/ passed in stage /.test(pawl.status().reason)) {
        if (this.random.chance(0.3)) return false;
        proven.mended ||= this.random.chance(0.6);
      }
      const stopped = [...pawl.state.progress.stopped].flatMap(({ path }) => [path, ...ancestorsOf(path)]);
      if (stopped.some((path) => pawl.oracle.history.attempts(path) >= pawl.scenario.patience)) return false;
    }
    // A rewind may bring back a failure that was seen before.
    for (const stage of stages.filter((each) => each.status === 'failed' && this.seen.has(failureOf(each)))) {
      // A criterion can stop the run from inside a stage that would otherwise be passed over.
      const definition = pawl.oracle.definitions.at(stage.id);
      const criteria = [...walkStages([definition])].flatMap((inner) => inner.stage.gate);
      const stopped = [...pawl.state.progress.stopped].some(({ path }) => path === stage.id);
      if (stopped || [definition, ...criteria].some(({ onFail }) => onFail === 'stop'))
        pawl.oracle.grantRound(stage.id, stage.attempts);
    }
    if (waiting.length === 0 || this.whim(0.1)) await this.insist((files) => pawl.resume(files));
    else await this.decide(this.random.pick(waiting));
    return true;
  }

  private async decide(request: Request): Promise<void> {
    const { pawl, random, editor } = this;
    const { oracle } = pawl;
    if (this.whim(0.25)) editor.editStopped();
    const resumes = !this.whim(0.2);
    const decision = this.decision(request);
    const command = (files?: FilesChoice) => pawl.decide(decision, resumes, files);
    const { rest, progress } = pawl.state;
    // After a crash, a file that was put aside cannot be told from one that was lost.
    const quiet = rest?.status === 'waiting' && !pawl.state.location.worktree && !pawl.stamp.read().unclean;
    if (!quiet || !resumes || !oracle.hasFiles || !this.whim(0.25)) return this.insist(command);

    const how = random.pick(['stash', 'switch'] as const);
    const paths = editor.putAside(how);
    const node = progress.byPath.get(request.stage);
    // What interrupted work has left is no result to decide about.
    const holds = progress.workspace.holders.has(node) && !node.attempt.restore;
    const mustAsk = holds && (how === 'switch' || editor.hasLostWork(request.stage, paths));
    if (!mustAsk) {
      editor.adopt(paths);
      return this.insist(command);
    }
    const { length } = pawl.state;
    await command();
    // A power cut may take the end of the journal, if its sync had failed.
    oracle.require(pawl.state.length <= length, 'shown', `${request.stage} went on after a ${how}`);
    const way = pawl.refusal ? random.pick(['pop', 'restore', 'keep']) : 'pop';
    if (way === 'restore') {
      oracle.edits.release();
      while (pawl.state.length === length) await command('restore');
      return;
    }
    if (way === 'pop') editor.pop();
    else editor.adopt(paths);
    return this.insist(command);
  }

  /** Gives a flag only when a refusal has asked for one. */
  private async insist(command: (files?: FilesChoice) => Promise<unknown>): Promise<void> {
    const { pawl } = this;
    const { oracle } = pawl;
    await command();
    if (!pawl.refusal) return;
    const keeps = pawl.refusal.code === 'files-changed' && this.random.chance(0.5);
    if (keeps) this.keepFiles();
    else oracle.edits.release();
    await command(keeps ? 'keep' : 'restore');
    oracle.require(!pawl.refusal, 'rest', 'a flag does not lift its refusal');
  }

  /** What a skipped restore would have changed stays as it is. */
  private keepFiles(): void {
    const { oracle, state, refusal } = this.pawl;
    // They have been told of these, some of which a power cut may have removed.
    for (const path of refusal.message.match(/(?<=\n {2})\S+/g) ?? []) oracle.edits.touched.add(path);
    const restores = [state.progress, ...[...state.progress.running].map(({ attempt }) => attempt)];
    if (restores.some((each) => each?.restore && each.restore.cause !== 'resume'))
      oracle.waive('kept', 'isolation', 'branch', 'whole');
    // A power cut may have taken the marks of commits that stay.
    if (state.location.worktree && state.plan.checkpoint.files === 'snapshot') oracle.waive('branch');
    this.comparable = false;
  }

  private noteLoss(): void {
    const { edits, results } = this.pawl.oracle;
    edits.destroyed();
    if (results.excuseUnsaved()) this.comparable = false;
  }

  private decision({ id, stage, kind, criterion, step }: Request): Decision {
    const { oracle, world } = this.pawl;
    const attempt = oracle.history.attempts(stage);
    const about = { request: id, by: 'someone' };
    if (kind === 'question') {
      if (oracle.definitions.at(stage).work.kind === 'ask') oracle.witness(stage, attempt, 'work');
      return { ...about, kind: 'answer', text: { value: `answer ${attempt}` } };
    }
    if (kind === 'checks') {
      const { consents } = world.script(stage);
      oracle.guarded.decided(stage, consents);
      return consents ? { ...about, kind: 'approve' } : { ...about, kind: 'reject', comment: 'No.' };
    }
    if (kind === 'approval') {
      if (attempt < world.script(stage).criteria[criterion].from)
        return { ...about, kind: 'reject', comment: 'No.' };
      oracle.witness(stage, attempt, criterion);
      return { ...about, kind: 'approve' };
    }
    const effect = step ? `${stage} step ${step}` : stage;
    const outputs = world.effects.get(effect);
    if (outputs && (this.comparable || this.random.chance(0.7))) {
      if (!step && !oracle.results.effects.has(stage)) oracle.results.excuse(stage);
      // The step would fail in this attempt, had a later one in another run not made it happen.
      const { work } = world.script(stage);
      if (work.some((move) => move.kind === 'step' && move.name === step && attempt < move.before))
        this.comparable = false;
      return { ...about, kind: 'done', text: outputs as Record<string, string> };
    }
    oracle.effectAllowed(effect);
    return { ...about, kind: 'redo' };
  }

  /** Reaches a live owner. */
  private interrupt(): void {
    const { pawl } = this;
    if (!pawl.owner || pawl.deciding) return;
    if (this.random.chance(0.3) && this.answerOwner()) return;
    if (this.whim(0.03)) pawl.send({ type: this.random.pick(['cancel', 'pause']) });
  }

  private answerOwner(): boolean {
    if (this.pawl.deciding) return false;
    const { state } = this.pawl.owner.recorder;
    const [request] = openRequests(state);
    if (!request) return false;
    const files = this.pawl.refusal && 'keep';
    if (!files && this.whim(0.4)) this.editor.editLive(state, request.stage);
    this.pawl.send({ type: 'decide', decision: this.decision(request), files });
    return true;
  }

  private async meddle(): Promise<void> {
    const { pawl, random } = this;
    const choice = random.pick([
      'rewind',
      'rewind',
      'rewind',
      'edit',
      'edit',
      'edit',
      'commit',
      'cancel',
      'power',
      'power',
      'revise',
      'fork',
    ]);
    // The oracle can follow a new plan or a fork, but not both.
    const single = !this.withFork && pawl.state.ancestors.length === 0;
    if (choice === 'revise') return single ? this.revise() : undefined;
    if (choice === 'fork') return single && !this.revised && pawl.oracle.hasFiles ? this.fork() : undefined;
    if (choice === 'rewind') return this.rewind();
    if (choice === 'power') return pawl.losePower();
    if (choice === 'edit') return this.editor.editStopped();
    if (choice === 'commit') return pawl.state.location.worktree ? undefined : this.editor.commit();
    if (!['passed', 'failed', 'cancelled'].includes(pawl.status().status)) {
      await pawl.cancel();
    }
  }

  private clearAway(): void {
    const { pawl, random } = this;
    const { oracle, store, machine } = pawl;
    store.collectCommits();
    store.collect();
    const ended = ['passed', 'failed'].includes(pawl.state?.rest?.status);
    const own = pawl.hasWorktree && !ended && random.chance(0.3);
    if (own) Object.assign(pawl, { hasWorktree: false }).files.clear();
    if (own) oracle.edits.release();
    if (!oracle.worktrees.vanish() && !own) return;
    machine.trace.push(`$ remove worktrees${own ? ", and the run's own" : ''}`);
    this.noteLoss();
  }

  private async fork(): Promise<void> {
    const { pawl: parent } = this;
    const fork = new Pawl(parent.scenario, parent.store, 'fork');
    const person = new Person(fork, this.random.below(3), this.haste);
    for (const failure of this.seen) person.seen.add(failure);
    // Each may now find an effect done by the other, which has its files.
    if ([...walkStages(parent.scenario.plan.stages)].some(({ stage }) => stage.effect !== 'none'))
      this.comparable = false;
    await fork.forkFrom(parent, person.chooseTarget(parent));
    if (fork.state) this.withFork = person;
    else parent.store.runs.pop();
  }

  private async revise(): Promise<void> {
    const { pawl } = this;
    const plan = revise({ ...pawl.scenario, plan: pawl.state.plan }, this.random);
    this.comparable = false;
    this.revised = true;
    // The history does not follow which stages a new plan starts afresh.
    pawl.oracle.waive(
      'passed',
      'evidence',
      'proven',
      'attempts',
      'keys',
      'rewind',
      'needs',
      'isolation',
      'kept',
      'whole',
      'branch',
      'guard',
    );
    // The oracle knows an effect by its path, which then names another item's.
    if (renumbers(pawl.state.plan, plan)) pawl.oracle.waive('once');
    pawl.oracle.definitions.learn(plan);
    await this.insist((files) => pawl.resume(files, plan));
  }

  private async rewind(): Promise<void> {
    const target = this.chooseTarget(this.pawl);
    this.noteLoss();
    await this.insist((files) => this.pawl.rewind(target, files));
  }

  /** A point in the history of this run, or of its parent. */
  private chooseTarget(pawl: Pawl): Target {
    const { random } = this;
    const { oracle, world, scenario } = pawl;
    const { stages } = oracle.history.last;
    const begun = pawl.status().stages.filter(({ id, attempts }) => attempts > 0 && id in stages);
    const before = random.chance(0.3) ? random.pick(begun)?.id : undefined;
    const checkpoint = random.pick(pawl.state.checkpoints);
    const target = before ? stages[before].before : oracle.history.checkpoint(checkpoint.id);
    // A rescue may hold half-done work, what failed before its effect does not fail again, and without checkpoints no file moves.
    const failsFirst = (id: string) => {
      const { work } = world.script(id);
      const hasEffect = work.some(({ kind }) => kind === 'effect');
      return work.some((move) => 'before' in move && move.before > 1 && (hasEffect || move.once));
    };
    const undone = (path: string) => target.stages[path]?.status !== 'passed';
    const undoesEffect = Object.keys(scenario.scripts).some((id) => failsFirst(id) && undone(id));
    const filesStay = scenario.plan.checkpoint.files === 'none';
    const rescue = !before && checkpoint.kind === 'rescue';
    if (undoesEffect || filesStay || rescue) this.comparable = false;
    if (filesStay || rescue) this.pawl.oracle.waive('kept', 'isolation', 'branch', 'whole');
    if (rescue) this.pawl.oracle.waive('edits');
    // Checks that a power cut destroyed have changed, though no mark shows it and no swap did it.
    const rescued = rescue && pawl.files.trees.find(target.event.rescue);
    if (rescued && Object.keys(scenario.project ?? {}).some((path) => !rescued[path]))
      this.pawl.oracle.waive('quiet', 'swap');
    this.pawl.oracle.target = target;
    return before ? { before } : { to: checkpoint.id };
  }

  private whim(probability: number): boolean {
    if (this.whims === 0 || !this.random.chance(probability)) return false;
    this.whims--;
    return true;
  }
}
