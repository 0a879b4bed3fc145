// What the tools that start, resume and await a run do.
import { basename, resolve } from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { readRun, unlessRefused } from '../../runtime/reading/runs';
import { TaskQueue } from '../../runtime/system/queue';
import type { Context } from '../context';
import { type Command, runCommand, withNote } from './command';
import { liveRunOf, type NamedRun, runFolder, runFolderToRead, waitForRest } from './runs';

const FOR_A_PERSON =
  'Only a person may decide this. Show the user what is asked and the commands above, and do not run them yourself.';

/** A refusal that offers a choice of files or of plans. */
const CHOICE = / --(restore|keep-files|pinned|accept-changes)$/m;

interface StartArguments {
  file?: string;
  folder?: string;
  id?: string;
  input?: string[];
  until?: string;
  worktree?: boolean;
}

/** One at a time, so that a repeated call sees the run that the first one started. */
const starts = new TaskQueue();

async function runDetached(
  { file, folder, ...flags }: StartArguments,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const advice = 'The status and logs tools have the rest.';
  const result = await runCommand(
    { name: 'run', folder, flags: { ...flags, detach: true }, operands: [file], start: 'end', advice },
    signal,
  );
  if (result.isError && result.content.some((part) => part.type === 'text' && CHOICE.test(part.text)))
    return withNote(result, FOR_A_PERSON);
  return markDecisions(result, flags.id && runFolder({ run: flags.id, folder }));
}

function statusCommand({ run, folder }: NamedRun, offset?: number): Command {
  return { name: 'status', folder, operands: [run], start: offset ?? 'end' };
}

/** The commands that a waiting run names are not the agent's to run. */
function markDecisions(result: CallToolResult, dir: string | undefined): CallToolResult {
  const waits = !result.isError && dir && unlessRefused(() => readRun(dir))?.waiting.length;
  return waits ? withNote(result, FOR_A_PERSON) : result;
}

export function startRun(
  context: Context,
  start: StartArguments,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const { file = '.', folder = '.', id } = start;
  return starts.run(async () => {
    const live =
      id === undefined ? unlessRefused(() => liveRunOf(context, resolve(folder, file))) : undefined;
    if (live) {
      const state = live.status === 'running' ? 'is still running' : 'waits for a person';
      throw new Error(
        `No run was started, since run ${live.id} of this pipeline ${state}. Call status to see it. If the user wants a second run beside it, give a new id.`,
      );
    }
    return runDetached(start, signal);
  });
}

/** `resume` has no `--detach`, but `run --id` resumes the run that has the id. */
export function resumeRun(
  { until, ...named }: NamedRun & { until?: string },
  signal: AbortSignal,
): Promise<CallToolResult> {
  const dir = runFolder(named);
  const run = dir && unlessRefused(() => readRun(dir));
  if (!run) return runCommand(statusCommand(named), signal);
  return runDetached({ file: run.pipeline, folder: named.folder, id: run.id, until }, signal);
}

export async function runStatus(
  { wait = 0, offset, ...named }: NamedRun & { wait?: number; offset?: number },
  signal: AbortSignal,
): Promise<CallToolResult> {
  const dir = runFolderToRead(named);
  if (dir === undefined) return runCommand(statusCommand(named), signal);
  await waitForRest(dir, wait, signal);
  // The latest run may be another by now.
  const awaited = { ...named, run: basename(dir) };
  runFolderToRead(awaited);
  return markDecisions(await runCommand(statusCommand(awaited, offset), signal), dir);
}
