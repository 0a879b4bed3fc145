// A document as navigation sees it, and conversions between offsets and LSP positions.
import { resolve } from 'node:path';
import type { Location, Position, Range } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { PipelineFile } from '../../compiler/files/read-files';
import type { Source, Span } from '../../compiler/files/source';
import { memoizeWeakly } from '../../compiler/memoize';
import type { RequirementsFile } from '../../compiler/specs/file';
import { fileOf, type Pipeline, toRange } from '../pipeline';
import type { Workspace } from '../workspace';
import { specsOf } from './refs';

export type Project = Pick<Workspace, 'all' | 'catchUp' | 'pipelinesFor' | 'uriOf'>;

/** A span of some file. */
export interface SourceSpan extends Span {
  source: Source;
}

/** A pipeline, or a file that one takes a prompt or requirements from. */
export interface Document {
  file: string;
  source: Source;
  /** The pipelines that are compiled from this file, its own first. */
  pipelines: Pipeline[];
  yaml: PipelineFile | undefined;
  spec: RequirementsFile | undefined;
  isPrompt: boolean;
}

/** Undefined for a file that is no concern of Pawl's. */
export function documentAt(project: Project, uri: string): Document | undefined {
  const file = fileOf(uri);
  const pipelines = project.pipelinesFor(uri);
  const isIt = ({ report }: { report: { source: Source } }): boolean => fileIn(report.source) === file;
  const files = pipelines.flatMap(({ model }) => model.files);
  const yaml = files.find(isIt);
  const spec = pipelines
    .flatMap(specsOf)
    .flatMap((each) => each.files)
    .find(isIt);
  const prompt = files.flatMap(({ prompts }) => [...prompts.values()].map((each) => each.file)).find(isIt);
  const source = (yaml ?? spec ?? prompt)?.report.source;
  return source && { file, source, pipelines, yaml, spec, isPrompt: prompt !== undefined };
}

/** A source's absolute path, as the workspace keys it. A document that is no file goes by its URI. */
export const fileIn = memoizeWeakly(({ file }: Source) =>
  /^[a-z][\w+.-]+:/i.test(file) ? file : resolve(file),
);

/** A key for a position in a file, the same in every pipeline that is compiled from that file. */
export function keyOf({ source, start }: SourceSpan): string {
  return `${start} ${fileIn(source)}`;
}

export function sourceSpan(source: Source, { start, end }: Span): SourceSpan {
  return { source, start, end };
}

export function offsetOf({ text }: Source, position: Position): number {
  return TextDocument.create('', '', 0, text).offsetAt(position);
}

/** A cursor just after the last letter is still on the word. */
export function touches({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}

export function isAt(span: SourceSpan, file: string, offset: number): boolean {
  return touches(span, offset) && fileIn(span.source) === file;
}

export function rangeOf(span: SourceSpan): Range {
  return toRange(span.source.range(span));
}

export function locationOf(project: Project, span: SourceSpan): Location {
  return { uri: project.uriOf(fileIn(span.source)), range: rangeOf(span) };
}

/** Spans without duplicates, sorted by file and position. */
export function distinct<T extends SourceSpan>(spans: T[]): T[] {
  return [...new Map(spans.map((span) => [keyOf(span), span])).values()].sort(
    (a, b) => fileIn(a.source).localeCompare(fileIn(b.source)) || a.start - b.start,
  );
}
