import { resumeRun } from '../../runtime/resume';
import type { Context } from '../context';
import { drive } from '../drive';
import { choicesOf, type ResumeFlags, recompile } from '../resuming';
import { settledRun } from '../runs';

export default async function resume(
  context: Context,
  [id]: string[],
  flags: ResumeFlags & { until?: string },
): Promise<number> {
  const choices = choicesOf(flags);
  const dir = await settledRun(context, id);
  return drive(
    context,
    (watch) => resumeRun(dir, { compile: recompile, until: flags.until, ...choices, ...watch }),
    choices,
  );
}
