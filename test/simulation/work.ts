// Plays a stage's script as its work.

import { hash } from 'node:crypto';
import type { Values } from '../../compiler/plan';
import type { ActOf } from '../../runtime/core/actions';
import type { WorkResult } from '../../runtime/core/event-fields';
import type { AnswerCall } from '../../runtime/runner/runner';
import type { Call } from '../../runtime/runner/stage-calls';
import type { FakeFiles } from './files';
import { ancestorsOf } from './paths';
import { changeProject } from './project';
import type { Move } from './scenario';
import type { FakeWorld } from './world';

const LARGE = 'é'.repeat(33_000);

/** Thrown to leave the script. With no result, the work was stopped. */
class Exit {
  constructor(readonly result?: WorkResult) {}
}

export class Work {
  private readonly stage: string;
  private readonly attempt: number;
  private readonly reads: boolean;
  /** What it has put in $PAWL_OUTPUT. A step that is replayed does not put it there again. */
  private written: string;
  /** What steps, state and people have told it, which ends up in its output. */
  private readonly heard: unknown[] = [];

  constructor(
    private readonly world: FakeWorld,
    private readonly act: ActOf<'work'>,
    private readonly files: FakeFiles,
    private readonly signal: AbortSignal,
    private readonly answer: AnswerCall,
  ) {
    this.stage = act.stage;
    this.attempt = act.job.attempt;
    this.reads = world.oracle.definitions.at(act.stage).workspace === 'read';
    this.written = act.written ?? '';
  }

  async run(): Promise<WorkResult | undefined> {
    try {
      await this.play(this.world.script(this.stage).work);
      return (await this.world.exits(`work ${this.stage}`, this.signal))
        ? { outputs: this.outputs() }
        : undefined;
    } catch (thrown) {
      if (thrown instanceof Exit) return thrown.result;
      throw thrown;
    }
  }

  private async play(moves: Move[]): Promise<void> {
    for (const move of moves) {
      await this.turn();
      await this.make(move);
    }
  }

  private async make(move: Move): Promise<void> {
    const { world, stage, attempt } = this;
    const { files } = this;
    if (this.reads && ('file' in move || move.kind === 'contend')) return;
    const path = 'file' in move ? `${stage}/${move.file}` : '';
    switch (move.kind) {
      case 'write':
        files.write(path, 'half');
        await this.turn();
        return files.write(path, `attempt ${attempt}`);
      case 'append':
        return files.write(path, `${files.now[path] ?? ''}+${attempt}`);
      case 'remove':
        return files.write(path, undefined);
      case 'tamper':
        if (attempt < move.before) files.write('locked', `changed by ${stage}`);
        return;
      case 'fail':
        if (attempt < move.before) this.fail();
        return;
      case 'fail-group':
        if (this.act.job.env[move.variable] === '1') this.fail();
        return;
      case 'contend':
        return files.write('contended', `${files.now.contended ?? ''}+${stage}`);
      case 'commit':
        if (this.reads || files !== world.files) return;
        files.write(`${stage}/commits`, `${files.now[`${stage}/commits`] ?? ''}+`);
        return world.branch.commitWork(stage, files.now);
      case 'give-up':
        if (attempt < move.before) await this.call({ type: 'give-up', message: 'No.' });
        return;
      case 'ask':
        this.heard.push(
          await this.call({
            type: 'ask',
            key: move.key,
            message: 'Which?',
            fields: { value: { type: 'string' } },
          }),
        );
        return;
      case 'project': {
        const tries = [stage, ...ancestorsOf(stage)].map((path) => world.oracle.history.attempts(path));
        return this.reads ? undefined : changeProject(files, move, stage, attempt, tries.join('.'));
      }
      case 'effect':
        return world.cause(stage, this.outputs());
      case 'step':
        return this.step(move);
      case 'loop':
        return this.loop(move);
    }
  }

  private async step({ name, once, before, moves }: Extract<Move, { kind: 'step' }>): Promise<void> {
    const step = { name, action: 'scripted', once };
    const id = `${this.stage} step ${name}`;
    const course = await this.call({ type: 'step-begin', ...step });
    // A person who says that a step happened cannot give its result, so nothing may rest on that.
    if (!once) this.heard.push('value' in course ? course.value : this.attempt);
    if ('value' in course) return;
    this.world.oracle.keyed(id, this.act.job, course.key);
    if (once) this.world.oracle.effectStarted(id);
    await this.play(moves);
    await this.turn();
    if (this.attempt < before) {
      await this.call({ type: 'step-failed', ...step });
      this.fail();
    }
    if (once) this.world.cause(id, {});
    else this.written += `${name};`;
    await this.call({ type: 'step-end', ...step, value: this.attempt });
  }

  private async loop({ rounds, position, moves }: Extract<Move, { kind: 'loop' }>): Promise<void> {
    let messages = (await this.call({ type: 'state-get' }))?.state.messages ?? [];
    while (messages.length < rounds) {
      await this.play(moves);
      messages = [...messages, `round ${messages.length}`];
      await this.call({ type: 'state-set', state: { messages }, position });
    }
    this.heard.push(messages);
  }

  private outputs(): Values {
    const { env, feedback } = this.act.job;
    const value = hash('sha1', JSON.stringify([env, feedback, this.written, this.heard])).slice(0, 8);
    return { value, ...(this.world.script(this.stage).large && { large: LARGE }) };
  }

  private async call(call: Call) {
    await this.turn();
    const reply = await this.answer(call, this.written);
    if (reply === undefined) throw new Exit();
    return JSON.parse(JSON.stringify(reply));
  }

  private async turn(): Promise<void> {
    await this.world.machine.turn(`work ${this.stage}`);
    if (this.signal.aborted) throw new Exit();
  }

  private fail(): never {
    throw new Exit({ failure: { kind: 'work', message: 'The work exited 1.' } });
  }
}
