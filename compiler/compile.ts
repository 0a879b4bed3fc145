import type { Diagnostic } from './diagnostic';
import type { Draft } from './emit/draft';
import { emitPipeline } from './emit/pipeline';
import type { ReadFile } from './files/load';
import { markFailedFiles, type PipelineFile, readFiles } from './files/read-files';
import type { Plan } from './plan';
import { reportBadIgnores } from './reporting/bad-ignores';
import type { Ignore } from './reporting/ignores';
import { RULES } from './rules';
import { type Script, scriptsOf } from './shell/scripts';
import type { RequirementsFile } from './specs/file';

export type { ReadFile };

export interface Compilation {
  /** Null if any diagnostic is an error. */
  plan: Plan | null;
  diagnostics: Diagnostic[];
  /** Each file that was read, decoded: the pipeline's own, then those that it uses, its prompts and its requirements. */
  sources: Map<string, string>;
  /** The comments that silence warnings, for findings that are made later. */
  ignores: Ignore[];
  /** Those for sh or bash, in every file, for a linter to read. */
  scripts: Script[];
  model: Model;
}

/** What the plan was made from, for an editor to find its way in. */
export interface Model {
  /** The pipeline's own comes first. */
  files: PipelineFile[];
  drafts: Draft[];
  specs: RequirementsFile[];
}

/** Checks a pipeline and emits its plan. Bad input gives diagnostics, never an exception. */
export function compile(file: string, read: ReadFile): Compilation {
  const { main, all, prompts, specs } = readFiles(file, read);
  const drafts: Draft[] = [];
  const requirements = specs.map(({ pinned }) => pinned);
  const plan = main.shaped ? emitPipeline(main, main.shaped, drafts, requirements) : null;
  for (const draft of drafts) for (const rule of RULES) rule(draft, draft.report);
  for (const each of all) markFailedFiles(each);
  const files = [main, ...all.filter((each) => each !== main), ...prompts, ...specs];
  const failed = files.some(({ report }) => report.failed);
  // A file that is used is not checked for all that it would be on its own.
  const used = new Set(all.filter((each) => each !== main).map(({ report }) => report));
  for (const { report } of files) reportBadIgnores(report, { complete: !failed && !used.has(report) });
  return {
    plan: failed ? null : plan,
    diagnostics: files.flatMap(({ report }) => report.diagnostics()),
    sources: new Map(
      files.filter(({ found }) => found).map(({ report: { source } }) => [source.file, source.text]),
    ),
    ignores: files.flatMap(({ report }) => report.ignores),
    scripts: scriptsOf(drafts),
    model: { files: [main, ...all.filter((each) => each !== main)], drafts, specs },
  };
}
