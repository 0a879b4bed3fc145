import { demand, flag, optional, text, variants, words } from '../runtime/errors/argument-rules';
import { decideRun, type Decision as Typed } from '../runtime/operations/record-decision';
import type { RunSummary } from '../runtime/summary';
import { compileFile } from './compile';
import { folderOf, RESUME, type ResumeOptions, type RunRef } from './options';
import { asText, VALUES, valuesOf } from './values';
import { watched } from './watch';

/** `done` says that an effect in doubt happened, with its stage's outputs as `values`, and `redo` that it did not. */
export type Decision = {
  /** The id of an entry of `waiting`. The decision is refused once that is stale. */
  request?: string;
  /** The stage to decide, if several wait. */
  stage?: string;
  /** Who decides. By default, the system's user. */
  by?: string;
} & (
  | { kind: 'approve'; comment?: string }
  | { kind: 'reject'; comment: string }
  | { kind: 'answer'; values: object }
  | { kind: 'done'; values?: object }
  | { kind: 'redo' }
);

export interface DecideOptions extends ResumeOptions {
  /** False only records the decision. */
  resume?: boolean;
}

const ABOUT = { request: optional(words), stage: optional(words), by: optional(words) };

const DECISION = variants('kind', {
  approve: { ...ABOUT, comment: optional(text) },
  reject: { ...ABOUT, comment: words },
  answer: { ...ABOUT, values: VALUES },
  done: { ...ABOUT, values: optional(VALUES) },
  redo: ABOUT,
});

/** Decides what a run waits for, and continues it unless another owner is doing so. */
export async function decide(
  run: RunRef,
  decision: Decision,
  options: DecideOptions = {},
): Promise<RunSummary> {
  demand(DECISION, decision, 'decision');
  const dir = folderOf(run, options, { ...RESUME, resume: optional(flag) });
  const { files, plan, resume = true } = options;
  return watched(options, (watch) =>
    decideRun(dir, asTyped(decision), { compile: compileFile, files, plan, resume, ...watch }),
  );
}

function asTyped(decision: Decision): Typed {
  if (decision.kind !== 'answer' && decision.kind !== 'done') return decision;
  const { values = {}, ...rest } = decision;
  return { ...rest, text: asText(valuesOf(values, 'decision.values')) };
}
