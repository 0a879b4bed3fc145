// Brings back the files that a restore replaced, as a person's edit. No stage moves.
import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, rmdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { listSome } from '../../compiler/reporting/wording';
import type { RunTarget, Targets, Undoing } from '../../server/protocol';
import { showChanges } from '../changes/stored-files';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { type Buttons, notify, showDialog } from '../prompts';

export type RestoreTarget = Targets['pawl.undoRestore'];

const SHOW = 'Show Saved Text';
const REPLACE = 'Replace';

/** The run, or another with the same workspace, that is running now. */
export function runningBeside(
  { pipelines }: Context,
  { workspace }: RunTarget['run'],
): RunTarget['run'] | undefined {
  return pipelines.all
    .flatMap(({ runs }) => runs.map(({ run }) => run))
    .find((run) => run.status === 'running' && run.workspace === workspace);
}

export function showSavedText(context: Context, target: RestoreTarget): Buttons {
  return { [SHOW]: () => show(context, target).catch((error: Error) => notify('error', error.message)) };
}

async function show({ server }: Context, target: RestoreTarget): Promise<void> {
  const { run, checkpoint } = target;
  const { folder, from, to, changes } = await server.ask('pawl/undoing', target);
  if (changes.length === 0) return notifyNothingToUndo(target);
  const disk =
    folder === null ? undefined : { folder, paths: changes.map(({ path }) => path), version: from };
  await showChanges(`Saved in checkpoint ${checkpoint} (${run.id})`, run.dir, {
    from,
    to,
    changes,
    before: disk,
  });
}

function notifyNothingToUndo({ run, checkpoint }: RestoreTarget): void {
  notify('info', `The files are already as checkpoint ${checkpoint} of run ${run.id} saved them.`);
}

/** Gives `running` if it has to wait for a run to stop. `agreed` is the files that the person has chosen to replace. */
export async function undoRestore(
  context: Context,
  target: RestoreTarget,
  agreed?: string,
): Promise<'running' | undefined> {
  const { run } = target;
  const refuse = (why: string): undefined =>
    void notify('warning', `Nothing was undone in run ${run.id}. ${why}`, showSavedText(context, target));
  if (!(await saveEdits())) return;
  const undoing = await context.server.ask('pawl/undoing', target);
  const { folder, changes, rewritten, unsaved } = undoing;
  if (changes.length === 0) return void notifyNothingToUndo(target);
  if (folder === null) return refuse('The folder that had the files is not here any more.');

  await context.pipelines.list();
  const running = runningBeside(context, run);
  if (running) {
    const who = running.dir === run.dir ? 'It' : `Run ${running.id}`;
    refuse(
      `${who} is running, and would take the files for its own work. Undo is offered again when it stops.`,
    );
    return 'running';
  }
  if (unsaved.length > 0) return refuse(`That would lose newer edits to ${listSome(unsaved)}.`);
  if (rewritten.length > 0 && agreed !== undoing.from) {
    const detail = `Since the restore, run ${run.id} has gone on and these have changed: ${listSome(rewritten)}.\n\nThe run keeps a copy of them.`;
    const choice = await showDialog('Replace newer files with the saved text?', detail, [REPLACE, SHOW]);
    if (choice === SHOW) await show(context, target);
    // Anything may have happened while the dialog was open.
    return choice === REPLACE ? undoRestore(context, target, undoing.from) : undefined;
  }
  await writeFiles(context, run.dir, folder, undoing);
  notify('info', `Undid the restore of ${listSome(changes.map(({ path }) => path))} in run ${run.id}.`);
  return undefined;
}

async function writeFiles(
  { server }: Context,
  dir: string,
  folder: string,
  { to, changes }: Undoing,
): Promise<void> {
  // All is read first, so that a file that cannot be leaves the rest as they are.
  const files = [];
  for (const { path, mode } of changes) {
    if (Buffer.from(path).toString() !== path)
      throw new Error(
        `Nothing was undone, since the name ${path} is not UTF-8. Rewind to the checkpoint instead.`,
      );
    const content = mode && (await server.ask('pawl/file', { dir, tree: to, path }));
    if (mode && content === null)
      throw new Error(`Nothing was undone, since the checkpoint has no file ${path}.`);
    files.push({ file: join(folder, path), mode, bytes: Buffer.from(content ?? '', 'base64') });
  }
  for (const { file } of files.filter(({ mode }) => mode === null)) await remove(folder, file);
  for (const { file, mode, bytes } of files.filter(({ mode }) => mode !== null)) {
    await mkdir(dirname(file), { recursive: true });
    // A rename replaces a link, where a write would follow it.
    const draft = join(dirname(file), `.${randomUUID()}`);
    if (mode === '120000') await symlink(bytes, draft);
    else await writeFile(draft, bytes, { mode: mode === '100755' ? 0o777 : 0o666 });
    await rename(draft, file).finally(() => rm(draft, { force: true }));
  }
}

/** With the folders that it leaves empty, one of which may be where a file belongs. */
async function remove(folder: string, file: string): Promise<void> {
  await rm(file, { force: true });
  for (let parent = dirname(file); parent !== folder; parent = dirname(parent))
    await rmdir(parent).catch(() => {});
}
