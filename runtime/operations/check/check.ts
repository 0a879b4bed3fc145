// Checks gates by machine, on the files as they are. It makes no run, changes none, and replaces no file.

import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, posix, resolve } from 'node:path';
import { MAX_FILE_BYTES } from '../../../compiler/files/limits';
import { listSome } from '../../../compiler/reporting/wording';
import { same } from '../../core/plan-diff';
import { PawlError, problem } from '../../errors';
import {
  type BaseCommit,
  fileAtBase,
  findMergeBase,
  folderAtBase,
  readBaseCommit,
} from '../../git/repository/base-commit';
import { findRepository } from '../../git/repository/repository';
import { pipelinePath } from '../../reading/runs';
import { realPath } from '../../store/find-store';
import { portable } from '../../store/run-location';
import type { Caution } from '../../summary';
import { readBytes } from '../../system/read-bytes';
import { removeFolder } from '../../system/remove-folder';
import { checkPlan, workspaceOf } from './check-plan';
import { type CheckOptions, type CheckResult, criteriaOf, type Findings, type Refusal } from './result';
import { SCRATCH_PREFIX } from './worktree-paths';

export async function checkGates(options: CheckOptions): Promise<CheckResult> {
  const scratch = realPath(mkdtempSync(join(tmpdir(), SCRATCH_PREFIX)));
  try {
    const base = options.base === undefined ? null : await openBase(options, options.base, scratch);
    const own = await checkPlan(options, base, join(scratch, 'own'));
    const all = base && !options.signal.aborted ? await withBasePipeline(own, options, base, scratch) : own;
    const { run, gates, refusals, cautions } = all;
    const failed = criteriaOf(all).some(
      ({ verdict, advisory }) => !advisory && (verdict === 'failed' || verdict === 'error'),
    );
    // An advisory criterion cannot fail, so it does not vouch for a whole pipeline.
    const checked = criteriaOf(own).some(
      ({ verdict, advisory }) => verdict !== 'pending' && (!advisory || options.stage !== null),
    );
    const ok = checked && !failed && refusals.length === 0 && !options.signal.aborted;
    return { ok, run, base: base?.commit ?? null, gates, refusals, cautions };
  } finally {
    removeFolder(scratch);
  }
}

async function openBase(options: CheckOptions, rev: string, scratch: string): Promise<BaseCommit> {
  const repository = findRepository(workspaceOf(options));
  if (!repository) throw problem('base-without-repository');
  const found = await findMergeBase(repository, rev);
  if ('lacks' in found) throw problem('unknown-base', { rev, ...found });
  return readBaseCommit(repository, found.commit, scratch);
}

/** The pipeline decides every verdict, so it is a check too: where it has changed, the base's must also pass. */
async function withBasePipeline(
  own: Findings,
  options: CheckOptions,
  base: BaseCommit,
  scratch: string,
): Promise<Findings> {
  const file = pipelinePath(options.file);
  const named = (path: string): string => portable(workspaceOf(options), path);
  const refuse = (message: string): Findings => {
    const refusal: Refusal = { kind: 'pipeline', stage: null, message, paths: [named(file)], failures: [] };
    return { ...own, refusals: [...own.refusals, refusal] };
  };
  const warn = (found: Findings, kind: Caution['kind'], message: string): Findings => ({
    ...found,
    cautions: [...found.cautions, { kind, stage: named(file), criterion: null, message }],
  });

  if (!existsSync(fileAtBase(base, file))) {
    const others = replacedPipelines(base, file).map(named);
    return others.length > 0
      ? refuse(`${named(file)} is new, and may stand in for ${listSome(others)}, which the base has.`)
      : warn(
          own,
          'own-evidence',
          "The pipeline did not exist at the base, so its gates are the change's own.",
        );
  }
  const read = (path: string): Buffer => readBytes(fileAtBase(base, resolve(path)), MAX_FILE_BYTES + 1);
  const { plan, diagnostics, sources } = options.compile(file, read, (path) =>
    folderAtBase(base, resolve(path)),
  );
  if (!plan) {
    const cause = diagnostics.find(({ severity }) => severity === 'error')?.message;
    return refuse(`The base's ${named(file)} is not valid, so its gates cannot be checked: ${cause}`);
  }
  const changed = [...new Set([...sources.keys(), ...options.sources, ...own.sources].map(pipelinePath))]
    .filter((path) => fileAtBase(base, path) !== fileAtBase({ ...base, changed: NONE, added: NONE }, path))
    .map(named);
  const isSame = same(plan, options.plan);
  if (changed.length === 0 && isSame) return own;
  const message = `The pipeline's own sources changed: ${listSome(changed.length > 0 ? changed : [named(file)])}.`;
  if (isSame) return warn(own, 'checks-changed', message);

  try {
    const accepted = await checkPlan({ ...options, plan }, base, join(scratch, 'accepted'));
    const both = `${message} The base's gates were checked too.`;
    return warn(merged(own, accepted), 'checks-changed', both);
  } catch (error) {
    if (!(error instanceof PawlError && ['unknown-stage', 'nothing-to-check'].includes(error.code)))
      throw error;
    return warn(own, 'own-evidence', `${message} The base's has no such gate to check.`);
  }
}

const NONE = new Set<string>();

/** The base's pipelines that a new one may be taken for: those that are gone, and those that a bare folder meant. */
function replacedPipelines({ top, modes }: BaseCommit, file: string): string[] {
  const folder = posix.dirname(portable(top, file));
  const isDefault = /^pipeline\.ya?ml$/i.test(basename(file));
  return [...modes.keys()]
    .filter((path) => /(^|[./])pipeline\.ya?ml$/i.test(path))
    .filter((path) => !existsSync(join(top, path)) || (isDefault && posix.dirname(path) === folder))
    .map((path) => join(top, path));
}

/** What both pipelines found is listed once. */
function merged(own: Findings, accepted: Findings): Findings {
  const added = <T>(ours: T[], theirs: T[], key: (each: T) => unknown): T[] => {
    const known = new Set(ours.map((each) => JSON.stringify(key(each))));
    return theirs.filter((each) => !known.has(JSON.stringify(key(each))));
  };
  const gates = added(own.gates, accepted.gates, ({ stage, criteria }) => [
    stage,
    criteria.map(({ text, verdict, advisory }) => [text, verdict, advisory]),
  ]);
  const refusals = added(own.refusals, accepted.refusals, ({ stage, message }) => [stage, message]);
  return {
    ...own,
    gates: [...own.gates, ...gates.map((gate) => ({ ...gate, ofBase: true }))],
    refusals: [
      ...own.refusals,
      ...refusals.map((each) => ({ ...each, message: `Under the base's pipeline: ${each.message}` })),
    ],
    cautions: [...own.cautions, ...added(own.cautions, accepted.cautions, (each) => each)],
  };
}
