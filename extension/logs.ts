// One run's logs in the Output panel, followed for as long as it runs.
import type { ChildProcess } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import type { RunTarget, RunView } from '../server/protocol';
import type { Cli } from './cli';
import type { Pipelines } from './pipelines';
import { remoteFlags } from './remote/setting';

export class Logs implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;
  private channel: vscode.OutputChannel | undefined;
  private shown: (RunTarget & { cwd: string }) | undefined;
  private child: ChildProcess | undefined;
  /** The run's `updated` time when its logs were last read. */
  private updated: string | undefined;

  constructor(
    private readonly cli: Cli,
    private readonly pipelines: Pipelines,
  ) {
    this.subscription = pipelines.onDidChange(() => this.catchUp());
  }

  show(target: RunTarget, cwd: string): void {
    this.shown = { ...target, cwd };
    this.follow(this.shown).show(true);
  }

  dispose(): void {
    this.shown = undefined;
    this.child?.kill();
    this.child = undefined;
    this.subscription.dispose();
    this.channel?.dispose();
  }

  /** Follows the logs again if the run has moved on, since `pawl logs -f` exits whenever the run stops. */
  private catchUp(): void {
    const updated = this.current()?.updated;
    if (this.shown && !this.child && updated && updated !== this.updated) this.follow(this.shown);
  }

  private current(): RunView | undefined {
    const runs = this.pipelines.all.flatMap((pipeline) => pipeline.runs);
    return runs.find(({ run }) => run.dir === this.shown?.run.dir);
  }

  private follow({ run, stage, cwd }: RunTarget & { cwd: string }): vscode.OutputChannel {
    this.child?.kill();
    this.channel ??= vscode.window.createOutputChannel('Pawl Logs', 'plaintext');
    const { channel } = this;
    channel.replace(`Logs of ${stage ? `${stage} in ` : ''}${run.name}, run ${run.id}\n\n`);

    const child = this.cli.stream(cwd, [
      'logs',
      '--follow',
      ...remoteFlags(run),
      ...(stage ? ['--stage', stage] : []),
      '--',
      run.id,
    ]);
    this.child = child;
    this.updated = this.current()?.updated;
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
      if (code !== 0) append(complaint);
      else if (!printed) append('There is no output.\n');
      this.child = undefined;
      // The run may have been resumed just before the child exited.
      if (this.current()?.run.status === 'running' && code === 0) this.catchUp();
      else this.updated = this.current()?.updated;
    });
    return channel;
  }
}
