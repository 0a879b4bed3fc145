// Which endings of runs the person has been told of, in this window or an earlier one.
import * as vscode from 'vscode';
import type { RunSummary, RunTarget } from '../../server/protocol';

const KEY = 'toldEndings';
const REMEMBERED = 200;

type Run = RunTarget['run'];

/** A command of this window that drives a run, and will tell of its end itself. */
export interface Driver {
  /** Unknown until a new run shows. */
  run?: Run;
  starts?: { pipeline: string; since: string };
}

export class Told implements vscode.Disposable {
  readonly drivers = new Set<Driver>();
  private readonly endings: Set<string>;
  private readonly subscription = vscode.window.onDidChangeWindowState(() => this.save());

  constructor(private readonly storage: vscode.Memento) {
    this.endings = new Set(storage.get<string[]>(KEY, []));
  }

  /** Records an ending, and says whether it is new. `takenUp` tells one ending of a run from its next. */
  add({ dir, status }: Pick<RunSummary, 'dir' | 'status'>, takenUp: number): boolean {
    const ending = JSON.stringify([dir, status, takenUp]);
    if (this.endings.has(ending)) return false;
    this.endings.add(ending);
    this.save();
    return true;
  }

  /** A driver that starts a run takes the first new one of its pipeline for its own. */
  isDriven(run: Run): boolean {
    const drivers = [...this.drivers];
    // Not by its folder, which changes when a remote's run is brought here.
    if (drivers.some(({ run: own }) => own?.id === run.id && own.started === run.started)) return true;
    const starter = drivers.find(
      ({ run: own, starts }) => !own && starts?.pipeline === run.pipeline && starts.since <= run.started,
    );
    if (starter) starter.run = run;
    return starter !== undefined;
  }

  dispose(): void {
    this.subscription.dispose();
  }

  /** What a window showed while nobody was at it is told again, if it closes before they are back. */
  private save(): void {
    if (vscode.window.state.focused) void this.storage.update(KEY, [...this.endings].slice(-REMEMBERED));
  }
}
