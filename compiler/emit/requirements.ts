// Resolves refs: against the pipeline's requirements file now, or a stage's own file, which the run reads later.
import type { Criterion, Template } from '../plan';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import type { RequirementsFile } from '../specs/file';
import { expandRefs, namedBy, nearRefs, unknownRef } from '../specs/refs';
import { child, type Mapping, type Scalar, scalar, scalars } from '../yaml/tree';
import { type Site, withGroups } from './context';
import type { Declaration } from './draft';
import { emitLiteral } from './text';

export interface RefSource {
  /** Undefined when the file cannot be read yet, or has an error. */
  file: RequirementsFile | undefined;
  /** `late`: the run reads the file. `mayChange`: an earlier stage or hook may write it first. */
  late: boolean;
  mayChange: boolean;
}

/** Undefined for a pipeline that names no file. */
export function pipelineSource(node: Mapping, { file, report }: Site): RefSource | undefined {
  const path = scalar(node, 'requirements');
  if (path) emitLiteral(path, 'requirements', report);
  return child(node, 'requirements') && { file: file.requirements, late: false, mayChange: false };
}

export function stageSource(
  declaration: Declaration,
  path: Template | null,
  site: Site,
  used: boolean,
): RefSource {
  const at = scalar(declaration.node, 'requirements');
  const [literal] = path?.length === 1 ? path : [];
  const around = withGroups(declaration);
  const mayChange =
    used || child(site.file.shaped, 'hooks') !== undefined || around.some(({ needs }) => needs.length > 0);
  const file = typeof literal === 'string' ? site.file.peek(literal) : undefined;
  if (at && file?.problem && !mayChange) {
    const message = `${quote(at.text)} cannot be used, and no stage before this one could write it. ${file.problem} It is relative to the workspace.`;
    site.report.add('bad-requirements', at, message);
  }
  return { file: file?.problem ? undefined : file, late: true, mayChange };
}

/** The gate, with each ref to the pipeline's own file written out. */
export function resolveRefs(
  criteria: { node: Mapping; criterion: Criterion }[],
  source: RefSource | undefined,
  report: Report,
): Criterion[] {
  for (const { node } of criteria) {
    for (const name of scalars(child(node, 'ref'))) checkRef(name, source, report);
  }
  const gate = criteria.map(({ criterion }) => criterion);
  return source?.file && !source.late ? expandRefs(gate, source.file.pinned).flat() : gate;
}

function checkRef(name: Scalar, source: RefSource | undefined, report: Report): void {
  const { file, mayChange } = source ?? {};
  if (!source) {
    const message = `There is no requirements file in which to find ${quote(name.text)}. Name one with "requirements", at the top level or on the stage.`;
    report.add('unknown-ref', name, message);
  }
  if (!file || name.text.includes('${{')) return;
  const named = namedBy(name.text, file.pinned);
  for (const { id } of named) file.named.add(id);
  if (named.length > 0) return;
  // Suggestions cost a pass over the file, so they count against the report's limit on comparisons.
  const affordable = report.affords(file.written.length);
  const near = affordable ? nearRefs(name.text, file.pinned) : [];
  const message = affordable
    ? unknownRef(name.text, file.pinned, near)
    : `${quote(file.pinned.file)} has no criterion ${quote(name.text)}.`;
  const [only, other] = near;
  const edits = [{ start: name.start, end: name.end, text: only ?? '' }];
  const fix = only && !other ? { title: `Change to ${quote(only)}`, edits } : undefined;
  if (mayChange)
    report.add(
      'unwritten-ref',
      name,
      `${message} The stage stops unless it is there when the stage starts.`,
      fix,
    );
  else report.add('unknown-ref', name, message, fix);
}
