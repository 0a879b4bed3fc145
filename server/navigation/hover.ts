// Builds a hover from the sections of every topic that applies at the position.
import type { Hover, Position } from 'vscode-languageserver';
import { hasKey, resolve } from '../../compiler/shape/schema';
import { child, scalar } from '../../compiler/yaml/tree';
import { documentAt, offsetOf, type Project, rangeOf, sourceSpan, touches } from './document';
import { aboutExpression } from './hover-expression';
import { aboutRef, aboutSentence, aboutVerdict } from './hover-gate';
import type { HoverRequest, HoverSection, Markup } from './markup';
import type { Named } from './mentions';
import { mentionsAt } from './references';
import { schemaValuesOf } from './schema-values';

const TOPICS = [aboutKey, aboutExpression, aboutName, aboutRef, aboutSentence, aboutVerdict];

export function hover(
  project: Project,
  uri: string,
  position: Position,
  markup: Markup,
  runOf: HoverRequest['runOf'],
): Hover | null {
  const document = documentAt(project, uri);
  if (!document) return null;
  const request = { document, offset: offsetOf(document.source, position), markup, runOf };
  const sections = TOPICS.flatMap((topic) => topic(request) ?? []);
  if (sections.length === 0) return null;
  const value = sections.map(({ paragraphs }) => paragraphs.filter(Boolean).join('\n\n')).join(markup.rule);
  const at = sections[0]?.at;
  return {
    contents: { kind: markup.kind, value },
    ...(at && { range: rangeOf(sourceSpan(document.source, at)) }),
  };
}

function aboutKey({ document: { yaml }, offset, markup }: HoverRequest): HoverSection | undefined {
  const place =
    yaml && schemaValuesOf(yaml).find(({ key, holder }) => touches(key, offset) && hasKey(holder, key.text));
  const property = place?.holder.properties?.[place.key.text];
  if (!place || !property) return undefined;
  const { description = '', enum: options = [] } = { ...resolve(property), ...property };
  const unsaid = options.some((option) => !description.includes(`\`${option}\``));
  return {
    at: place.key,
    paragraphs: [
      markup.strong(markup.text(place.key.text)),
      markup.docs(description),
      unsaid && `One of ${options.map((option) => markup.code(String(option))).join(', ')}.`,
    ],
  };
}

function aboutName({ document, offset, markup }: HoverRequest): HoverSection | undefined {
  const [mention] = mentionsAt(document, offset);
  if (!mention) return undefined;
  const { kind, name, node } = mention.named;
  const facts = factsOf(mention.named).map(([key, value]) => `${key} ${markup.code(value)}`);
  const description = scalar(node, kind === 'stage' ? 'name' : 'description');
  return {
    at: mention,
    paragraphs: [
      [`${kind} ${markup.strong(markup.text(name))}`, ...facts].join(' · '),
      description && markup.text(description.text),
    ],
  };
}

function factsOf({ kind, node }: Named): [key: string, value: string][] {
  const written = (...keys: string[]): [string, string][] =>
    keys.flatMap((key) => {
      const value = child(node, key);
      return value?.kind === 'scalar' ? [[key, value.text]] : [];
    });
  if (kind === 'stage') return written('uses');
  if (kind === 'agent') return written('use', 'model');
  const type = node.kind === 'scalar' ? node.text : scalar(node, 'type')?.text;
  return [['type', type || 'string'], ...written('default')];
}
