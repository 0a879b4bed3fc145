import { resumeRun } from '../../runtime/operations/resume';
import { namedRunAfterRewind } from '../arguments/find-run';
import type { Context } from '../context';
import { drive } from '../driving/drive';
import { choicesOf, type ResumeFlags, readJobs, recompile } from '../driving/resume-options';

export async function resume(
  context: Context,
  [id]: string[],
  flags: ResumeFlags & { until?: string; jobs?: string },
): Promise<number> {
  const choices = choicesOf(flags);
  const jobs = readJobs(flags.jobs);
  const dir = await namedRunAfterRewind(context, id);
  return drive(
    context,
    (options) => resumeRun(dir, { compile: recompile, until: flags.until, jobs, ...choices, ...options }),
    choices,
  );
}
