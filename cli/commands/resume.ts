import { resumeRun } from '../../runtime/operations/resume';
import { settledRun } from '../arguments/find-run';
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
  const dir = await settledRun(context, id);
  return drive(
    context,
    (watch) => resumeRun(dir, { compile: recompile, until: flags.until, jobs, ...choices, ...watch }),
    choices,
  );
}
