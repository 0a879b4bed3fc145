// One run's logs in the Output panel, followed through its resumes and on to the pipeline's next run.
import type { ChildProcess } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import type * as vscode from 'vscode';
import { forEditor } from '../runtime/errors/editor-wording';
import { TaskQueue } from '../runtime/system/queue';
import type { RunTarget } from '../server/protocol';
import type { Cli } from './cli';
import type { Pipelines } from './pipelines';
import type { Server } from './server';

export class Logs implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;
  private readonly steps = new TaskQueue();
  private channel: vscode.OutputChannel | undefined;
  private shown: RunTarget | undefined;
  /** The pipeline whose next run takes over, if the logs are those of its latest. */
  private pipeline: string | undefined;
  private child: ChildProcess | undefined;
  /** When the run had last been taken up, just before its logs were read. Undefined if they could not be. */
  private takenUp: number | undefined;

  constructor(
    private readonly cli: Cli,
    private readonly server: Server,
    private readonly pipelines: Pipelines,
    private readonly createChannel: () => vscode.OutputChannel,
    private readonly remoteFlags: (run: RunTarget['run']) => string[],
  ) {
    this.subscription = pipelines.onDidChange(() => this.catchUp());
  }

  show(target: RunTarget): Promise<void> {
    return this.steps.run(async () => {
      this.pipeline = this.pipelines.all.find(({ runs }) => runs[0]?.run.dir === target.run.dir)?.uri;
      (await this.follow(target)).show(true);
    });
  }

  dispose(): void {
    this.shown = undefined;
    this.child?.kill();
    this.child = undefined;
    this.subscription.dispose();
    this.channel?.dispose();
  }

  /** `pawl logs -f` exits whenever the run stops, so each resume needs another, however soon it has ended. */
  private catchUp(): Promise<void> {
    return this.steps.run(async () => {
      const { shown, pipeline } = this;
      if (!shown || this.child) return;
      const latest = pipeline === undefined ? undefined : this.pipelines.get(pipeline)?.runs[0]?.run;
      const isNewer = latest && latest.started > shown.run.started;
      const target = isNewer ? { run: latest, stage: shown.stage } : shown;
      const standing = await this.server.ask('pawl/standing', target);
      if (standing && (isNewer || standing.takenUp !== this.takenUp)) await this.follow(target);
    });
  }

  private async follow(target: RunTarget): Promise<vscode.OutputChannel> {
    const { run, stage } = target;
    const cwd = await this.server.ask('pawl/runFolder', target);
    this.takenUp = (await this.server.ask('pawl/standing', target))?.takenUp;
    this.shown = target;
    this.child?.kill();
    this.channel ??= this.createChannel();
    const { channel } = this;
    channel.replace(`Logs of ${stage ? `${stage} in ` : ''}${run.name}, run ${run.id}\n\n`);

    const child = this.cli.stream(cwd, [
      'logs',
      '--follow',
      ...this.remoteFlags(run),
      ...(stage ? ['--stage', stage] : []),
      '--',
      run.id,
    ]);
    this.child = child;
    const append = (text: string): void => {
      if (this.child === child) channel.append(stripVTControlCharacters(text));
    };
    let [printed, complaint] = [false, ''];
    child.stdout.setEncoding('utf8').on('data', (text) => {
      printed = true;
      append(text);
    });
    // Standard error is shown only on failure: otherwise it is advice for a terminal.
    child.stderr.setEncoding('utf8').on('data', (text) => {
      complaint += text;
    });
    child.on('error', ({ message }) => append(`The logs cannot be read from ${cwd}: ${message}\n`));
    child.on('close', (code) => {
      if (this.child !== child) return;
      if (code !== 0) append(forEditor(complaint));
      else if (!printed) append('There is no output.\n');
      this.child = undefined;
      // A new run may not have come to the instance yet, so a failure is tried again at the run's next change.
      if (code !== 0) this.takenUp = undefined;
      else void this.catchUp();
    });
    return channel;
  }
}
