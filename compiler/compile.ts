import { basename, dirname, resolve } from 'node:path';
import type { Diagnostic } from './diagnostic';
import { emitBody } from './emit/body';
import type { Draft } from './emit/draft';
import { emitBudget, emitGlobs, emitHooks, emitIsolation, emitKeep, wantsWorktree } from './emit/policy';
import { emitLiteral } from './emit/text';
import type { ListFolder, ReadFile } from './files/load';
import { markFailedFiles, type PipelineFile, readFiles } from './files/read-files';
import { PLAN_FORMAT, type Plan } from './plan';
import { reportBadIgnores } from './reporting/bad-ignores';
import type { Ignore } from './reporting/ignores';
import { RULES } from './rules';
import { type Script, scriptsOf } from './shell/commands';
import type { RequirementsSet } from './specs/file';
import { byFile } from './specs/refs';
import { child, type Mapping, scalar, scalars } from './yaml/tree';

export type { ListFolder, ReadFile };

export interface Compilation {
  /** Null if any diagnostic is an error. */
  plan: Plan | null;
  diagnostics: Diagnostic[];
  /** Each file that was read, decoded: the pipeline's own, then those that it uses, its prompts and its requirements. */
  sources: Map<string, string>;
  /** The `pawl-ignore` comments, so that later checks such as ShellCheck can honour them. */
  ignores: Ignore[];
  /** The sh and bash scripts of every file, for ShellCheck. */
  scripts: Script[];
  model: Model;
}

/** The compiler's intermediate data, which the language server navigates. */
export interface Model {
  /** The main pipeline's file comes first. */
  files: PipelineFile[];
  drafts: Draft[];
  specs: RequirementsSet[];
}

/** Checks a pipeline and emits its plan. Bad input gives diagnostics, never an exception. Without `list`, no path is a folder. */
export function compile(file: string, read: ReadFile, list: ListFolder = () => undefined): Compilation {
  const { main, all, prompts, specs } = readFiles(file, read, list);
  const drafts: Draft[] = [];
  const requirements = specs.flatMap(({ pinned }) => byFile(pinned));
  const specFiles = new Map(specs.flatMap(({ files }) => files).map((each) => [each.report, each]));
  const plan = main.shaped ? emitPipeline(main, main.shaped, drafts, requirements) : null;
  for (const draft of drafts) for (const rule of RULES) rule(draft);
  for (const each of all) markFailedFiles(each);
  const files = [main, ...all.filter((each) => each !== main), ...prompts, ...specFiles.values()];
  const failed = files.some(({ report }) => report.failed);
  // Some rules skip a file that another `uses`, so its ignore comments may not be unused after all.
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

/** The plan has placeholders wherever there were errors. The drafts for the rules are added to `drafts`. */
function emitPipeline(
  file: PipelineFile,
  node: Mapping,
  drafts: Draft[],
  requirements: Plan['requirements'],
): Plan {
  const { report } = file;
  const { inputs, outputs, values, stages, inherited, sites } = emitBody(file, node, drafts);
  const { env, defaults, policy } = inherited;
  const [name, root] = [scalar(node, 'name'), scalar(node, 'root')];
  return {
    format: PLAN_FORMAT,
    name: name ? emitLiteral(name, 'name', report).trim() : defaultName(report.source.file),
    description: scalar(node, 'description')?.text.trim() ?? null,
    root: root ? emitLiteral(root, 'root', report) : '.',
    worktree: wantsWorktree(node),
    inputs: inputs ?? {},
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([key, field]) => [key, { ...field, value: values[key] ?? [] }]),
    ),
    checkpoint: {
      files: policy.files,
      include: emitGlobs(node, 'include', report),
      exclude: emitGlobs(node, 'exclude', report),
    },
    isolation: emitIsolation(node, sites('hook')),
    keep: emitKeep(node, report),
    envFiles: scalars(child(node, 'env-file')).map((path) => emitLiteral(path, 'env-file', report)),
    secrets: policy.secrets,
    budget: emitBudget(node, report),
    hooks: emitHooks(node, { env, shell: defaults.shell ?? null }, sites('hook')),
    requirements,
    stages,
  };
}

function defaultName(file: string): string {
  const stem = basename(file)
    .replace(/\.ya?ml$/i, '')
    .replace(/(?:^|\.)pipeline$/i, '');
  return stem || basename(dirname(resolve(file))) || 'pipeline';
}
