// Definitions, references, highlights and links.
import {
  type DocumentHighlight,
  DocumentHighlightKind,
  type DocumentLink,
  type Location,
  type Position,
} from 'vscode-languageserver';
import type { Pipeline } from '../pipeline';
import {
  type Document,
  distinct,
  documentAt,
  fileIn,
  isAt,
  keyOf,
  locationOf,
  offsetOf,
  type Project,
  rangeOf,
  type SourceSpan,
  sourceSpan,
} from './document';
import { type Mention, mentionsOf, textOf } from './mentions';
import { linksOf, type Ref, refsOf, requirementAt, requirementsOf } from './refs';

/** The mentions at an offset. Text shared through an anchor or a prompt file has one for each use. */
export function mentionsAt({ file, pipelines }: Document, offset: number): Mention[] {
  return pipelines.flatMap(mentionsOf).filter((mention) => isAt(mention, file, offset));
}

export function refsAt({ file, pipelines }: Document, offset: number): Ref[] {
  return pipelines.flatMap(refsOf).filter((ref) => isAt(ref, file, offset));
}

/** Every pipeline that is compiled from the file of any of these spans. */
export function pipelinesWith(project: Project, spans: SourceSpan[]): Pipeline[] {
  project.catchUp();
  const files = new Set(spans.map(({ source }) => fileIn(source)));
  return [...new Set([...files].flatMap((file) => project.pipelinesFor(project.uriOf(file))))];
}

export function definition(project: Project, uri: string, position: Position): Location[] | null {
  const document = documentAt(project, uri);
  if (!document) return null;
  const offset = offsetOf(document.source, position);
  const links = document.pipelines.flatMap(linksOf).filter((link) => isAt(link, document.file, offset));
  const targets = [
    ...mentionsAt(document, offset).map(({ named }) => named),
    ...refsAt(document, offset).flatMap((ref) =>
      requirementsOf(ref).map((each) => sourceSpan(each.source, each)),
    ),
    ...links.map(({ target }) => sourceSpan(target, { start: 0, end: 0 })),
  ];
  return targets.length > 0 ? distinct(targets).map((span) => locationOf(project, span)) : null;
}

export function references(
  project: Project,
  uri: string,
  position: Position,
  withDeclaration: boolean,
): Location[] | null {
  const document = documentAt(project, uri);
  const { declarations = [], uses = [] } = document
    ? usesAt(document, position, (spans) => pipelinesWith(project, spans))
    : {};
  if (declarations.length === 0) return null;
  return distinct(withDeclaration ? [...declarations, ...uses] : uses).map((span) =>
    locationOf(project, span),
  );
}

export function highlights(project: Project, uri: string, position: Position): DocumentHighlight[] | null {
  const document = documentAt(project, uri);
  if (!document || (document.spec && !document.isPrompt)) return null;
  // Editors ask as the cursor moves, and only this file's uses count, so no other pipeline is compiled.
  const { declarations, uses } = usesAt(document, position, () => document.pipelines);
  const marked = (spans: SourceSpan[], kind: DocumentHighlightKind): DocumentHighlight[] =>
    distinct(spans.filter(({ source }) => fileIn(source) === document.file)).map((span) => ({
      range: rangeOf(span),
      kind,
    }));
  const all = [
    ...marked(declarations, DocumentHighlightKind.Write),
    ...marked(uses, DocumentHighlightKind.Read),
  ];
  return all.length > 0 ? all : null;
}

export function links(project: Project, uri: string): DocumentLink[] | null {
  const document = documentAt(project, uri);
  if (!document?.yaml) return null;
  const own = document.pipelines.flatMap(linksOf).filter(({ source }) => fileIn(source) === document.file);
  // Reversed so that the document's own pipeline wins, since `distinct` keeps the last duplicate.
  return distinct(own.reverse()).map((link) => ({
    range: rangeOf(textOf(link.source, link)),
    target: project.uriOf(fileIn(link.target)),
  }));
}

function usesAt(
  document: Document,
  position: Position,
  pipelinesOf: (declarations: SourceSpan[]) => Pipeline[],
): { declarations: SourceSpan[]; uses: SourceSpan[] } {
  const offset = offsetOf(document.source, position);
  const named = mentionsAt(document, offset).map((mention) => mention.named);
  if (named.length > 0) {
    const keys = new Set(named.map(keyOf));
    const mentions = pipelinesOf(named).flatMap(mentionsOf);
    const uses = mentions.filter((each) => keys.has(keyOf(each.named)) && !keys.has(keyOf(each)));
    return { declarations: named, uses };
  }
  const here = document.spec && requirementAt(document.spec, offset);
  const criteria = here ? [here] : refsAt(document, offset).flatMap(requirementsOf);
  const keys = new Set(criteria.map(keyOf));
  const uses = pipelinesOf(criteria)
    .flatMap(refsOf)
    .filter((ref) => requirementsOf(ref).some((each) => keys.has(keyOf(each))));
  return { declarations: criteria, uses: uses.map((ref) => textOf(ref.source, ref)) };
}
