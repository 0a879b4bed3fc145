// What can be written at a position, in a pipeline or in a file that one takes a prompt from.
import { resolve } from 'node:path';
import type { Model } from '../../compiler/compile';
import type { WrittenExpression } from '../../compiler/emit/draft';
import { allows, itemSchema } from '../../compiler/shape/schema';
import type { Pipeline } from '../pipeline';
import { type Frame, frameAt, pathTo, type Step } from './cursor';
import { inExpression, openExpression, type Scope } from './expressions';
import { keysAt, sentences, snippetsAt } from './keys';
import {
  type ListFolder,
  modelWith,
  type Request,
  repairedModel,
  type Suggestion,
  schemaAt,
} from './request';
import { scan, skip } from './scan';
import { qualifiedKey, valuesAt } from './values';

/** The keys that take an expression without `${{ }}`. */
const BARE = [
  'stage if',
  'stage for-each',
  'criterion expect',
  'repeat until',
  'field value',
  'pipeline output value',
];

/** Stands in for a half-typed expression, so that the compiler says what can be named there. */
const PROBE = '${{ __cursor__ }}';

export function complete(pipeline: Pipeline, text: string, cursor: number, list: ListFolder): Suggestion[] {
  const scanned = scan(text, cursor);
  if (!scanned) return [];
  const { role, frame, step, token } = scanned.caret;
  const start = token.start + (token.style === 'plain' ? 0 : 1);
  const span = { start, end: Math.min(token.end, skip(/[\p{L}\p{N}_./-]*/uy, text, cursor)) };
  const request = { ...scanned, pipeline, text, cursor, list, span, typed: text.slice(start, cursor) };
  const path = pathTo(frame, step);
  if (role === 'inline' || role === 'block') {
    const source = expressionAt(request, path);
    if (source !== undefined) return inYamlExpression(request, source);
  }
  if (token.style === 'block' || /[\r\n]/.test(text.slice(token.start, token.end))) return [];
  if (role === 'inline') return inValue(request, path);
  if (role === 'block') return inBlock(request, path, frameAt(frame, step));
  if (frame.kind === 'mapping') return inMapping(request, path.slice(0, -1), frame);
  // A list may stand at the indentation of its key, and then another key may follow.
  const keys =
    frame.parent?.indent === frame.indent ? inMapping(request, path.slice(0, -2), frame.parent) : [];
  return [...newItems(request, path.slice(0, -1), frame), ...keys];
}

export function completePrompt(
  readers: Pipeline[],
  file: string,
  text: string,
  cursor: number,
): Suggestion[] {
  const source = openExpression(text.slice(0, cursor));
  if (source === undefined) return [];
  for (const reader of readers) {
    const scope =
      scopeIn(reader.model, ({ report }) => resolve(report.source.file) === file) ??
      scopeIn(
        modelWith(reader, (path) => (resolve(path) === file ? PROBE : undefined)),
        isProbe,
      );
    if (scope) return inExpression({ text, cursor, source, quote: "'" }, scope);
  }
  return [];
}

function expressionAt({ typed, caret: { token } }: Request, path: Step[]): string | undefined {
  if (typed.includes('${{')) return openExpression(typed);
  if (typeof path.at(-1) === 'number' || !BARE.includes(qualifiedKey(path))) return undefined;
  if (token.style !== 'block') return typed;
  const header = typed.search(/[\r\n]/);
  return header < 0 ? undefined : typed.slice(header);
}

function inYamlExpression(request: Request, raw: string): Suggestion[] {
  const { pipeline, text, cursor, caret } = request;
  const { style, start } = caret.token;
  const isHere = ({ node, report }: WrittenExpression): boolean =>
    node.start === start && report.source.file === pipeline.file;
  const scope = scopeIn(pipeline.model, isHere) ?? scopeIn(repairedModel(request, `"${PROBE}"`), isProbe);
  const source =
    style === 'double' ? raw.replaceAll('\\"', '"') : style === 'single' ? raw.replaceAll("''", "'") : raw;
  return scope ? inExpression({ text, cursor, source, quote: style === 'single' ? '"' : "'" }, scope) : [];
}

function isProbe({ node }: WrittenExpression): boolean {
  return node.text === PROBE;
}

function scopeIn({ drafts }: Model, fits: (written: WrittenExpression) => boolean): Scope | undefined {
  for (const draft of drafts) {
    const written = draft.expressions.find(fits);
    if (written) return { draft, written };
  }
  return undefined;
}

function inValue(request: Request, path: Step[]): Suggestion[] {
  return qualifiedKey(path) === 'criterion require' ? sentences(request) : valuesAt(request, path);
}

/** `held` is the mapping or list that the lines below already give the value. */
function inBlock(request: Request, path: Step[], held: Frame | undefined): Suggestion[] {
  const schema = schemaAt(path);
  if (!schema) return [];
  if (allows(schema, 'object') && !request.typed.startsWith('*')) return inMapping(request, path, held);
  return itemSchema(schema) ? newItems(request, path, held) : inValue(request, path);
}

function inMapping(request: Request, path: Step[], frame: Frame | undefined): Suggestion[] {
  const { text, caret } = request;
  if (!/^(?:\w[\w-]*)?$/.test(text.slice(caret.token.start, caret.token.end))) return [];
  const [keys, snippets] = [keysAt(request, path, frame), snippetsAt(request, path, frame)];
  return frame ? [...keys, ...snippets] : [...snippets, ...keys];
}

/** Suggestions for a new list item whose "- " is not yet fully typed. */
function newItems(request: Request, path: Step[], frame: Frame | undefined): Suggestion[] {
  const { typed, caret } = request;
  if (caret.token.style !== 'plain') return [];
  const dash = typed.startsWith('-') ? '-' : '';
  const token = { ...caret.token, start: caret.token.start + dash.length };
  const item = {
    ...request,
    typed: typed.slice(dash.length),
    caret: { ...caret, token, frame: frame ?? caret.frame },
  };
  return inBlock(item, [...path, Number(frame?.step ?? -1) + 1], undefined).map((each) => ({
    ...each,
    label: `- ${each.label}`,
    filter: dash + (each.filter ?? each.label),
    text: `- ${(each.text ?? each.label).replaceAll('\n', '\n  ')}`,
  }));
}
