import { dirname, resolve } from 'node:path';
import type { Fields, Values } from '../../compiler/plan';
import { resolveFields } from '../../compiler/values/fields';
import { type Store, storeOfPipeline } from '../../runtime/store/find-store';
import { findShared } from '../arguments/find-run';
import { readAssignments } from '../arguments/flags';
import type { Context } from '../context';
import { drive } from '../driving/drive';
import { withSmallHeapFor } from '../driving/heap-flags';
import { choicesOf, type ResumeChoices, type ResumeFlags, readJobs } from '../driving/resume-options';
import { existingRun, type StartRequest, startOrResume } from '../driving/start-or-resume';
import { EXIT } from '../exit';
import { refusal, reportFailure } from '../failure';
import { loadPipeline, type Pipeline, pipelineFile } from '../pipelines/load';
import type { RunLocation } from '../views/next-commands';

/** Asks for the missing inputs if nothing else is wrong. Null if the user backs out. */
async function gatherInputs(
  context: Context,
  fields: Fields,
  text: Record<string, string>,
): Promise<Values | null> {
  const inputs = resolveFields(fields, { text }, 'input');
  if (inputs.ok) return inputs.value;
  const { messages, missing } = inputs;
  if (!context.interactive || missing.length < messages.length) {
    const flags = missing.map((name) => `-i ${name}=VALUE`).join(' ');
    throw refusal(
      'invalid-input',
      [...messages, ...(flags ? [`Add ${flags} to the command.`] : [])].join('\n'),
    );
  }
  const { askFields } = await import('../prompts/inputs');
  const answers = await askFields(
    Object.fromEntries(Object.entries(fields).filter(([name]) => missing.includes(name))),
  );
  context.out.print([[]]);
  return answers && gatherInputs(context, fields, { ...text, ...answers });
}

/** Where the pipeline's runs are stored, which may be in another repository than the current folder's. */
function locationOf({ file, plan }: Pipeline): RunLocation {
  return {
    dir: storeOfPipeline(file, plan.root).dir,
    pipeline: resolve(file),
    workspace: resolve(dirname(file), plan.root),
  };
}

interface RunFlags extends ResumeFlags {
  input?: string[];
  id?: string;
  continue?: boolean;
  until?: string;
  jobs?: string;
  worktree?: boolean;
  detach?: boolean;
  takeOver?: boolean;
}

function checkFlags({ id, continue: continuing, takeOver }: RunFlags, { files, plan }: ResumeChoices): void {
  if (id !== undefined && continuing) throw refusal('usage', 'Give either --id or --continue, not both.');
  if ((files || plan || takeOver) && id === undefined && !continuing) {
    throw refusal(
      'usage',
      '--restore, --keep-files, --pinned, --accept-changes and --take-over are for a run that is resumed, so they need --id or --continue.',
    );
  }
}

/**
 * With the remote out of reach, a new run may take an id, since its first push will show whether that was free.
 * But `--continue` starts none, as it could not tell that it repeats another.
 */
async function runToResume(
  context: Context,
  pipeline: Pipeline,
  flags: RunFlags,
): Promise<string | undefined> {
  if (flags.id === undefined && !flags.continue) return undefined;
  const folder = resolve(dirname(pipeline.file), pipeline.plan.root);
  const find = (store: Store): { dir?: string } | undefined => {
    const found = existingRun(pipeline, flags, store);
    return found === undefined && flags.continue ? undefined : { dir: found };
  };
  return (
    await findShared(context, flags.id, find, {
      folder,
      store: storeOfPipeline(pipeline.file, pipeline.plan.root),
    })
  )?.dir;
}

async function start(
  context: Context,
  pipeline: Pipeline,
  job: Omit<StartRequest, 'pipeline' | 'subject'>,
  flags: RunFlags,
): Promise<number> {
  const dir = await runToResume(context, pipeline, flags);
  const inputs = dir ? {} : await gatherInputs(context, pipeline.plan.inputs, job.text);
  if (inputs === null) {
    context.out.print([['No run was started.']]);
    return EXIT.cancelled;
  }
  const begin = flags.detach ? (await import('../driving/detach')).startDetached : startOrResume;
  context.prompts &&= !flags.detach;
  const subject = dir ? { dir } : { inputs };
  return drive(context, (options) => begin({ ...job, pipeline, subject }, options), job.choices);
}

export async function run(context: Context, [path]: string[], flags: RunFlags): Promise<number> {
  if (flags.detach) {
    const { isDetached, serveDetached } = await import('../driving/detach');
    if (isDetached()) return serveDetached();
  }
  const job = {
    id: flags.id,
    until: flags.until,
    jobs: readJobs(flags.jobs),
    worktree: flags.worktree,
    choices: choicesOf(flags),
    text: readAssignments(flags.input),
  };
  checkFlags(flags, job.choices);
  const file = pipelineFile(context, path, 'run');
  const pipeline = withSmallHeapFor(file, () => loadPipeline(context, file, 'run'));
  if (typeof pipeline === 'number') return pipeline;
  return start(context, pipeline, job, flags).catch((error: unknown) =>
    reportFailure(context, error, { location: locationOf(pipeline) }),
  );
}
