import { resumeRun } from '../../runtime/resume';
import type { Context } from '../context';
import { drive } from '../drive';
import { choicesOf, type ResumeFlags, recompile } from '../resuming';
import { namedRun } from '../runs';

export default function resume(context: Context, [id]: string[], flags: ResumeFlags): Promise<number> {
  const choices = choicesOf(flags);
  const dir = namedRun(id);
  return drive(context, (watch) => resumeRun(dir, { compile: recompile, ...choices, ...watch }), choices);
}
