// The part of `pawl run` after its arguments are read. It runs in this process or in a detached one.
import type { Values } from '../../compiler/plan';
import { PawlError } from '../../runtime/errors';
import { startRun } from '../../runtime/operations/start';
import { runToContinue, runWithId } from '../../runtime/operations/starting/existing-run';
import type { RunOptions } from '../../runtime/owner/drive-run';
import { storeOfPipeline } from '../../runtime/store/find-store';
import type { RunSummary } from '../../runtime/summary';
import type { Pipeline } from '../pipelines/load';
import { type ResumeChoices, recompile } from './resume-options';

/** Plain JSON, so that it can be handed to another process. */
export interface StartRequest {
  pipeline: Pipeline;
  id?: string;
  until?: string;
  jobs?: number;
  worktree?: boolean;
  choices: ResumeChoices;
  /** The inputs as they were typed. */
  text: Record<string, string>;
  /** The folder of the run to resume, or the inputs of a new one. */
  subject: { dir: string } | { inputs: Values };
}

export function existingRun(
  { file, plan }: Pipeline,
  wanted: { id?: string; continue?: boolean },
  store = storeOfPipeline(file, plan.root),
): string | undefined {
  if (wanted.id !== undefined) return runWithId(store, wanted.id, file);
  return wanted.continue ? runToContinue(store, file) : undefined;
}

export async function startOrResume(job: StartRequest, options: RunOptions): Promise<RunSummary> {
  const { pipeline, id, until, jobs, worktree, choices, text, subject } = job;
  if ('dir' in subject) {
    const { resumeRun } = await import('../../runtime/operations/resume');
    return resumeRun(subject.dir, {
      compile: recompile,
      inputs: { text },
      until,
      jobs,
      worktree,
      ...choices,
      ...options,
    });
  }
  try {
    return await startRun({ ...pipeline, ...subject, id, until, jobs, worktree, ...options });
  } catch (error) {
    // Another process created a run with this id first, so resume that one.
    const dir = error instanceof PawlError && error.code === 'id-taken' && existingRun(pipeline, { id });
    if (!dir) throw error;
    return startOrResume({ ...job, subject: { dir } }, options);
  }
}
