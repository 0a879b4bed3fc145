import { PawlError } from '../../runtime/errors';
import { resumeRun } from '../../runtime/operations/resume';
import type { Redoing } from '../../runtime/operations/resuming/redo';
import { runToChange } from '../arguments/find-run';
import type { Context } from '../context';
import { drive } from '../driving/drive';
import { choicesOf, type ResumeFlags, readJobs, recompile } from '../driving/resume-options';

const CHOICES = ['--restore', '--keep-files', '--pinned', '--accept-changes'];

export async function resume(
  context: Context,
  [id]: string[],
  flags: ResumeFlags & Redoing & { until?: string; jobs?: string },
): Promise<number> {
  const { until, redo, failed, message } = flags;
  const choices = choicesOf(flags);
  const asked = { until, jobs: readJobs(flags.jobs), redo, failed, message, ...choices };
  const dir = await runToChange(context, id);
  return drive(
    context,
    (options) =>
      resumeRun(dir, { compile: recompile, ...asked, ...options }).catch((error: unknown) => {
        // A refused redo is not recorded, so the command that makes the missing choice must ask for it again.
        for (const { args } of error instanceof PawlError ? error.next : [])
          if (args[0] === 'resume' && args.some((arg) => CHOICES.includes(arg)))
            args.push(...redoFlags(flags));
        throw error;
      }),
    choices,
  );
}

function redoFlags({ redo = [], failed, message }: Redoing): string[] {
  return [
    ...redo.flatMap((stage) => ['--redo', stage]),
    ...(failed ? ['--failed'] : []),
    ...(message === undefined ? [] : ['-m', message]),
  ];
}
