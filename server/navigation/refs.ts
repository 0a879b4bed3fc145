// Each `ref` with the criteria that it names, and each path with the file that it names.
import type { Declaration } from '../../compiler/emit/draft';
import type { Source } from '../../compiler/files/source';
import { memoizeWeakly } from '../../compiler/memoize';
import type { RequirementsFile, RequirementsSet, WrittenCriterion } from '../../compiler/specs/file';
import { namedBy } from '../../compiler/specs/refs';
import { child, type Node, type Scalar, scalars } from '../../compiler/yaml/tree';
import type { Pipeline } from '../pipeline';

export interface Ref extends Scalar {
  source: Source;
  spec: RequirementsSet;
}

export interface Link extends Scalar {
  source: Source;
  target: Source;
}

interface Found {
  refs: Ref[];
  links: Link[];
  specs: Set<RequirementsSet>;
}

const find: (pipeline: Pipeline) => Found = memoizeWeakly(({ model }) => {
  const found: Found = { refs: [], links: [], specs: new Set(model.specs) };
  const link = (at: Scalar | undefined, source: Source, file?: { report: { source: Source } }): void => {
    if (at && file) found.links.push({ ...at, source, target: file.report.source });
  };
  const linkSpec = (holder: Node | undefined, source: Source, spec: RequirementsSet | undefined): void => {
    for (const [index, at] of scalars(child(holder, 'requirements')).entries())
      if (spec?.byPath[index]?.found) link(at, source, spec.byPath[index]);
  };
  for (const { root, report, used, prompts, requirements } of model.files) {
    linkSpec(root, report.source, requirements);
    for (const { file, at } of [...used.values(), ...prompts.values()])
      for (const path of at) link(path, report.source, file);
  }
  for (const { stages, report, requirements } of model.drafts) {
    const { source } = report;
    const specs = new Map<Declaration | undefined, RequirementsSet | undefined>([[undefined, requirements]]);
    for (const { declaration, node, stage, criteria } of stages) {
      const own = model.files[0]?.peek(stage.requirements);
      linkSpec(node, source, own);
      const spec = stage.requirements ? own : specs.get(declaration.list.owner);
      specs.set(declaration, spec);
      if (!spec || spec.problem) continue;
      found.specs.add(spec);
      for (const name of criteria.flatMap((criterion) => scalars(child(criterion.node, 'ref'))))
        found.refs.push({ ...name, source, spec });
    }
  }
  return found;
});

export function refsOf(pipeline: Pipeline): Ref[] {
  return find(pipeline).refs;
}

/** The pipeline's links to files that exist. */
export function linksOf(pipeline: Pipeline): Link[] {
  return find(pipeline).links;
}

/** The requirements files of the pipeline, of the files that it uses, and of stages with a literal path. */
export function specsOf(pipeline: Pipeline): RequirementsSet[] {
  return [...find(pipeline).specs];
}

export function requirementsOf({ text, spec }: Ref): WrittenCriterion[] {
  const ids = new Set(namedBy(text, spec.pinned).map(({ id }) => id));
  return spec.written.filter(({ id }) => ids.has(id));
}

/** The criterion on the line of an offset, so that its number or label counts too. */
export function requirementAt(
  { written, report }: RequirementsFile,
  offset: number,
): WrittenCriterion | undefined {
  const line = report.source.lineAt(offset);
  return written.findLast(({ start, end }) => start <= line.end && line.start <= end);
}
