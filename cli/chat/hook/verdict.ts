// Finds the pipeline that a chat is held to, and checks its gates. Breaking or deleting the pipeline is a failure too.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { compile } from '../../../compiler/compile';
import type { Plan } from '../../../compiler/plan';
import { walkStages } from '../../../compiler/stage-walk';
import { same } from '../../../runtime/core/plan-diff';
import { PawlError } from '../../../runtime/errors';
import { splitFields } from '../../../runtime/git/plumbing/paths';
import { runGit } from '../../../runtime/git/plumbing/run-git';
import { fileAtBase, findMergeBase, readBaseCommit } from '../../../runtime/git/repository/base-commit';
import type { Repository } from '../../../runtime/git/repository/repository';
import { checkGates } from '../../../runtime/operations/check/check';
import { isInside, portable } from '../../../runtime/store/run-location';
import { writtenPath } from '../../../runtime/summary';
import { withScratchFolder } from '../../../runtime/system/scratch-folder';
import { givenInputs } from '../../arguments/flags';
import type { Context } from '../../context';
import { cancelOnSignals } from '../../exit';
import { refusal } from '../../failure';
import {
  compileFile,
  defaultPipelines,
  findPipelines,
  isFolder,
  isPipelineName,
  noPipeline,
  readSource,
} from '../../pipelines/load';
import { type Failed, type Passed, pipelineFailure, verdictOfResult } from './reasons';

/** What the hook's command line asks for. */
export interface HookRequest {
  /** Null for every gate. */
  stage: string | null;
  path?: string;
  input?: string[];
  clean?: boolean;
  base?: string;
}

interface Project {
  folder: string;
  repository: Repository | undefined;
  /** Null outside a repository, and before its first commit. */
  base: string | null;
}

export async function verdictOf(
  context: Context,
  { stage, path, input, clean }: HookRequest,
  project: Project,
): Promise<Passed | Failed | { kind: 'cancelled' }> {
  const { repository, base } = project;
  const found = repository && base !== null ? await findMergeBase(repository, base) : undefined;
  const commit = found && 'commit' in found ? found.commit : null;
  const file = await pipelineOf(context, path, { ...project, base: commit });
  const name = portable(project.folder, file);
  let plan: Plan | null = null;
  try {
    if (!existsSync(file)) throw refusal('unreadable-file', `${name} has been deleted.`);
    const { plan: compiled, diagnostics, sources } = compileFile(file);
    plan = compiled;
    if (!plan) {
      const errors = diagnostics
        .filter(({ severity }) => severity === 'error')
        .map(({ file, line, message }) => `${portable(project.folder, file)}:${line}: ${message}`);
      throw refusal('invalid-pipeline', [`${name} is not valid.`, ...errors].join('\n'));
    }
    const signal = cancelOnSignals();
    const result = await checkGates({
      ...{ file, plan, sources: [...sources.keys()], stage, inputs: givenInputs(plan.inputs, input) },
      ...{ clean, base: base ?? undefined, compile, observer: () => {}, signal },
    });
    return signal.aborted ? { kind: 'cancelled' } : verdictOfResult(result);
  } catch (error) {
    if (!(error instanceof PawlError && repository && commit)) throw error;
    if (isWorkToBlame(error, plan, stage, await planAt(repository, commit, file)))
      return pipelineFailure(error.message);
    throw error;
  }
}

/** Whether the pipeline cannot be checked because of a change since the base, and not a mistake in the hook's command. */
function isWorkToBlame(
  { code, kind }: PawlError,
  plan: Plan | null,
  stage: string | null,
  accepted: Plan | null,
): boolean {
  if (!accepted || kind !== 'refused' || code === 'usage') return false;
  const paths = [...walkStages(accepted.stages)].map(({ path }) => path);
  if (stage !== null && !paths.includes(writtenPath(stage))) return false;
  return code === 'no-requirements' || !same(plan, accepted);
}

async function planAt(repository: Repository, commit: string, file: string): Promise<Plan | null> {
  return withScratchFolder('pawl-hook-', async (scratch) => {
    const base = await readBaseCommit(repository, commit, scratch);
    return compile(file, (path) => readSource(fileAtBase(base, resolve(path)))).plan;
  });
}

/** The nearest at or above the folder. The base's comes first, so that adding or deleting a file picks no other. */
async function pipelineOf(context: Context, path: string | undefined, project: Project): Promise<string> {
  const top = project.repository?.top ?? project.folder;
  for (let from = project.folder; ; from = dirname(from)) {
    const target = resolve(from, path ?? '.');
    const isFile = path !== undefined && !isFolder(target);
    if (isFile && existsSync(target)) return target;
    const committed = await committedIn(isFile ? dirname(target) : target, project);
    if (isFile && committed.includes(target)) return target;
    if (!isFile) {
      const accepted = defaultPipelines(committed.filter((file) => isPipelineName(basename(file))));
      const [file, ...others] =
        accepted.length === 1 ? accepted : defaultPipelines(findPipelines(target, { deep: false }));
      if (file !== undefined && others.length === 0) return file;
      if (file !== undefined) {
        const example = `pawl check --hook --all ${portable(project.folder, file)}`;
        throw refusal(
          'several-pipelines',
          `There are several pipelines. Name one in the hook, as in "${example}".`,
        );
      }
    }
    if (from === top || !isInside(top, from)) break;
  }
  if (path === undefined) throw noPipeline(context, project.folder);
  throw refusal('no-pipeline', `The hook names ${path}, where there is no pipeline.`);
}

async function committedIn(folder: string, { repository, base }: Project): Promise<string[]> {
  if (!repository || base === null || !isInside(repository.top, folder)) return [];
  const inside = portable(repository.top, folder);
  const args = ['--literal-pathspecs', 'ls-tree', '-z', '--name-only', base, '--', `${inside || '.'}/`];
  return splitFields(await runGit({ cwd: repository.top }, args)).map((path) => join(repository.top, path));
}
