// The locations of a pipeline's stages and criteria, even in a file with errors.

import type { Location } from 'vscode-languageserver';
import { criterionId, stageRequirements } from '../compiler/emit/gate';
import { type PipelineFile, versionOf } from '../compiler/files/read-files';
import type { Span } from '../compiler/files/source';
import { EVIDENCE_KEYS } from '../compiler/kinds';
import { memoizeWeakly } from '../compiler/memoize';
import type { Evidence } from '../compiler/plan';
import type { RequirementsSet } from '../compiler/specs/file';
import { child, entry, head, items, type Node, scalar, scalars } from '../compiler/yaml/tree';
import type { CriterionSummary } from '../runtime/summary';
import { type Pipeline, TOP, toRange, uriOf } from './pipeline';

/** Each location is on the part's first line. */
export interface Outline {
  top: Location;
  /** The key `stages`. */
  list: Location;
  /** All stages by path, with those of used files. A group comes before its stages. */
  stages: Map<string, OutlinedStage>;
}

export interface OutlinedStage {
  path: string;
  parent: string | null;
  location: Location;
  /** The files that its refs name: the nearest stage's, or else its own pipeline's. */
  requirements: RequirementsSet | undefined;
  criteria: OutlinedCriterion[];
}

export interface OutlinedCriterion {
  id: string;
  sentence: string | undefined;
  refs: string[];
  evidence: Evidence['kind'] | null;
  /** Its sentence, its refs or its command. */
  label: string;
  /** All that is written of it, on one line. */
  source: string;
  location: Location;
}

/** A stage's own requirements, even in a file with errors. A path with an expression finds no file. */
export function stageSpec(file: PipelineFile, stage: Node): RequirementsSet | undefined {
  return file.peek(stageRequirements(stage, versionOf(file.root), ({ text }) => [text]));
}

export const outlineOf: (pipeline: Pipeline) => Outline = memoizeWeakly(({ uri, model }) => {
  const [main] = model.files;
  const stages: Outline['stages'] = new Map();
  const start = { uri, range: toRange(TOP) };
  if (!main) return { top: start, list: start, stages };

  function visit(
    holder: Node | undefined,
    file: PipelineFile,
    parent: string | null,
    outer: RequirementsSet | undefined,
  ): void {
    const place = placer(file, file === main ? uri : uriOf(file.report.source.file));
    for (const node of items(child(holder, 'stages'))) {
      const id = scalar(node, 'id')?.text;
      const path = parent === null ? id : `${parent}/${id}`;
      if (!id || !path || stages.has(path)) continue;
      const criteria = items(child(node, 'gate')).map((each, index) =>
        describe(each, index, place(each), file),
      );
      const requirements = child(node, 'requirements') ? stageSpec(file, node) : outer;
      stages.set(path, { path, parent, location: place(node), requirements, criteria });
      visit(node, file, path, requirements);
      const used = file.used.get(scalar(node, 'uses')?.text ?? '')?.file;
      if (used && file.size) visit(used.root, used, path, used.requirements);
    }
  }

  // Over a limit, aliases may stand for more stages than could be walked.
  if (!main.report.diagnostics().some(({ code }) => code === 'limit'))
    visit(main.root, main, null, main.requirements);
  const { root } = main;
  const keyOf = (name: string): Location =>
    placer(main, uri)(entry(root, name)?.key ?? (root ? head(root) : { start: 0, end: 0 }));
  return { top: keyOf('name'), list: keyOf('stages'), stages };
});

function placer({ report: { source } }: PipelineFile, uri: string): (span: Span) => Location {
  return ({ start, end }) => ({
    uri,
    range: toRange(source.range({ start, end: Math.min(end, source.lineAt(start).end) })),
  });
}

function describe(
  node: Node,
  index: number,
  location: Location,
  { report }: PipelineFile,
): OutlinedCriterion {
  const sentence = scalar(node, 'require')?.text.replace(/\s+/g, ' ').trim();
  const refs = scalars(child(node, 'ref')).map(({ text }) => text);
  const evidence = EVIDENCE_KEYS.find((key) => child(node, key)) ?? null;
  const written = child(node, evidence ?? '');
  const command = scalars(child(written, 'run') ?? written).map(({ text }) => text.trim());
  const label =
    sentence ??
    (refs.length > 0 ? `ref ${refs.join(', ')}` : `${evidence ?? 'criterion'}: ${command.join(' ')}`);
  const source = report.source.text.slice(node.start, node.end).replace(/\s+/g, ' ').trim();
  return { id: criterionId(node, index), sentence, refs, evidence, label, source, location };
}

/**
 * The index of the written criterion that a run's comes from, or -1. It goes by sentences and refs, since an id is
 * only a position, which an edit moves.
 */
export function writtenIndex(
  written: OutlinedCriterion[],
  { id, text, ref, evidence }: CriterionSummary,
): number {
  const fits = (each: OutlinedCriterion): boolean => {
    if (each.evidence !== evidence) return false;
    if (ref)
      return each.refs.some((name) => name === 'all' || name === ref.id || ref.id.startsWith(`${name}.`));
    if (each.sentence !== undefined) return each.sentence.replaceAll('$${{', '${{') === text;
    return (
      each.label === `${evidence}: ${text}` ||
      (each.id === id && (evidence !== 'run' || each.refs.length > 0))
    );
  };
  const fitting = written.flatMap((each, index) => (fits(each) ? [index] : []));
  // Of two criteria with the same text, take the one whose id or position is in the run's id.
  const own = fitting.find((index) => written[index]?.id === id || (ref && id === `${ref.id}-${index + 1}`));
  return own ?? fitting[0] ?? -1;
}
