// Code lenses on the criteria of a requirements file: which gates prove each, and their verdicts.
import { dirname, resolve } from 'node:path';
import type { CodeLens, Command } from 'vscode-languageserver';
import { type RequirementsFile, readRequirementsFile } from '../../compiler/specs/file';
import { namedBy } from '../../compiler/specs/refs';
import type { LoadedRun } from '../../runtime/reading/detail';
import { outlineOf } from '../outline';
import { type Pipeline, toRange } from '../pipeline';
import { verdictLabel } from '../runs/labels';
import { resultsOf } from '../runs/results';
import { button, label } from './lenses';

export interface PipelineWithRun {
  pipeline: Pipeline;
  run: LoadedRun | undefined;
}

/** Empty for a file that no pipeline or latest run takes requirements from. */
export function requirementLenses(file: string, provers: PipelineWithRun[]): CodeLens[] {
  const named = provers.flatMap((prover) => {
    const spec = specOf(file, prover);
    return spec ? [{ ...prover, spec }] : [];
  });
  const [first] = named;
  if (!first) return [];
  const proofs = new Map<string, Command[]>();
  for (const prover of named) {
    for (const [id, command] of proofsBy(prover, named.length > 1))
      if (!proofs.get(id)?.push(command)) proofs.set(id, [command]);
  }
  const { written, report } = first.spec;
  return written.flatMap(({ id, start }) => {
    const range = toRange(report.source.range({ start, end: report.source.lineAt(start).end }));
    return (proofs.get(id) ?? [label(`${id}: no gate names it`)]).map((command) => ({ range, command }));
  });
}

function specOf(file: string, { pipeline, run }: PipelineWithRun): RequirementsFile | undefined {
  const compiled = pipeline.model.specs.find(({ report }) => resolve(report.source.file) === file);
  if (compiled) return compiled;
  // A stage's own file is known by its literal path, or from the run that read it.
  const workspace = resolve(dirname(pipeline.file), pipeline.plan?.root ?? '.');
  const late = pipeline.model.drafts.flatMap(({ stages }) =>
    stages.flatMap(({ stage }) => stage.requirements ?? []),
  );
  const name = [...late, ...(run?.requirementsFiles ?? [])].find(
    (path) => typeof path === 'string' && resolve(workspace, path) === file,
  );
  return typeof name === 'string' ? readRequirementsFile(file, name, pipeline.read) : undefined;
}

function* proofsBy(
  { pipeline, run, spec }: PipelineWithRun & { spec: RequirementsFile },
  several: boolean,
): Generator<[string, Command]> {
  const prefix = several && pipeline.plan ? `${pipeline.plan.name}: ` : '';
  for (const stage of outlineOf(pipeline).stages.values()) {
    const results = resultsOf(run, stage);
    for (const [index, { refs, evidence, location }] of stage.criteria.entries()) {
      const own = results[index]?.filter(({ ref }) => ref?.file === spec.pinned.file) ?? [];
      if (own.length === 0 && stage.requirements !== spec.pinned.file) continue;
      for (const { id, text } of new Set(refs.flatMap((name) => namedBy(name, spec.pinned)))) {
        const about = own.filter(({ ref }) => ref?.id === id);
        const verdict = verdictLabel(about);
        const stale =
          verdict && about.some((result) => result.text !== text) ? ', for an older sentence' : '';
        const { title } = label(
          `${prefix}${stage.path} (${evidence ?? 'no evidence'})${stale}: ${verdict ?? '○ No verdict'}`,
        );
        yield [id, button(title, 'pawl.reveal', location)];
      }
    }
  }
}
