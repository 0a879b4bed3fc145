import { basename, dirname, resolve } from 'node:path';
import type { PipelineFile } from '../files/read-files';
import { PLAN_FORMAT, type Plan } from '../plan';
import { type Mapping, scalar } from '../yaml/tree';
import { emitBody } from './body';
import type { Draft } from './draft';
import { emitBudget, emitHooks, emitIsolation, emitKeep } from './policy';
import { emitLiteral } from './text';

/** The plan has placeholders wherever there were errors. The drafts for the rules are added to `drafts`. */
export function emitPipeline(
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
    inputs: inputs ?? {},
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([key, field]) => [key, { ...field, value: values[key] ?? [] }]),
    ),
    checkpoint: { files: policy.files },
    isolation: emitIsolation(node, sites('hook')),
    keep: emitKeep(node, report),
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
