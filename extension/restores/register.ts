// Tells a person when a run restores files that may hold their edits, as soon as its journal has that.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { count, listSome } from '../../compiler/reporting/wording';
import type { Restored, RunTarget } from '../../server/protocol';
import { driven } from '../call';
import type { Context } from '../context';
import { aboutRun } from '../notices/wording';
import { button } from '../outcome';
import { type Buttons, notify } from '../prompts';
import { register } from '../register-command';
import { type RestoreTarget, runningBeside, showSavedText, undoRestore } from './undo';

const DISCARDED = /^warning: (The run has removed changes .* They are kept in checkpoint (c\d+)\.)/gm;

export function registerRestores(context: Context): vscode.Disposable[] {
  const { pipelines, server } = context;
  const opened = Date.now();
  /** By a run's folder, the time of its last restore that has been looked at. */
  const lookedAt = new Map<string, number>();
  /** The restores that have been told of, or passed over. */
  const known = new Set<string>();
  /** When each file was last saved here. The journal cannot tell a save during work from the work. */
  const saved = new Map<string, number>();
  /** The restores whose Undo had to wait for a run to stop. */
  const putOff = new Map<string, RestoreTarget>();

  function editsLostTo({ paths, edited, folder, since }: Restored): string[] {
    const recorded = new Set(edited);
    return paths.filter((path) => {
      const file = vscode.Uri.file(join(folder ?? '', path)).fsPath;
      const at = saved.get(file) ?? 0;
      return (at > since && saved.delete(file)) || recorded.has(path);
    });
  }

  async function tell(run: RunTarget['run']): Promise<void> {
    // What it restored there touched no file of this machine.
    if (run.place?.kind === 'remote') return;
    for (const restored of await server.ask('pawl/restores', { run, after: opened })) {
      const key = `${run.dir} ${restored.checkpoint} ${restored.time}`;
      // Rewind has a notice of its own.
      if (known.has(key) || restored.cause === 'rewind') continue;
      known.add(key);
      const edits = editsLostTo(restored);
      if (restored.commanded || edits.length > 0) notifyRestored(context, run, restored, edits);
    }
  }

  function look(): void {
    for (const { run, restored } of pipelines.all.flatMap(({ runs }) => runs)) {
      if (restored === null || restored <= (lookedAt.get(run.dir) ?? opened)) continue;
      lookedAt.set(run.dir, restored);
      void tell(run);
    }
    for (const [key, target] of putOff) {
      if (runningBeside(context, target.run)) continue;
      putOff.delete(key);
      notify(
        'info',
        `Run ${target.run.id} is not running now, so the restore of checkpoint ${target.checkpoint} can be undone.`,
        buttonsFor(context, target),
      );
    }
  }

  return [
    // Word that a save is done can come later than that of the restore which undid it.
    vscode.workspace.onWillSaveTextDocument(({ document }) => saved.set(realFile(document.uri), Date.now())),
    pipelines.onDidChange(look),
    driven.event(({ run, stderr }) => {
      // An old run may have gone on and ended before the list had it.
      void tell(run);
      notifyDiscarded(run, stderr);
    }),
    register<RestoreTarget>('pawl.undoRestore', async (target) => {
      if (!target || (await undoRestore(context, target)) !== 'running') return;
      putOff.set(`${target.run.dir} ${target.checkpoint}`, target);
      look();
    }),
  ];
}

/** A run knows its folder by its real path, which the window may not. */
function realFile({ fsPath }: vscode.Uri): string {
  return vscode.Uri.file(existsSync(fsPath) ? realpathSync.native(fsPath) : fsPath).fsPath;
}

function buttonsFor(context: Context, target: RestoreTarget): Buttons {
  return { Undo: button('pawl.undoRestore', target), ...showSavedText(context, target) };
}

function notifyRestored(
  context: Context,
  run: RunTarget['run'],
  { checkpoint, paths }: Restored,
  edits: string[],
): void {
  const named = listSome([...new Set([...edits, ...paths])], 5);
  notify(
    'warning',
    `Run ${run.id} of ${run.name} restored ${count(paths.length, 'file')}: ${named}. What was there is saved in checkpoint ${checkpoint}.`,
    buttonsFor(context, { run, checkpoint }),
  );
}

/** Work such as `git checkout .` is no restore, so only the command that drove the run can tell of it. */
function notifyDiscarded(run: RunTarget['run'], stderr: string): void {
  for (const [, sentences, checkpoint] of stderr.matchAll(DISCARDED))
    notify('warning', aboutRun(run, sentences ?? ''), {
      'Rewind to It': button('pawl.rewind', { run, checkpoint }),
    });
}
