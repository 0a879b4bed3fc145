// A completion request, and the helpers that all kinds of suggestion share.
import type { Model } from '../../compiler/compile';
import type { Declaration } from '../../compiler/emit/draft';
import { applyEdits, type Span } from '../../compiler/files/source';
import { itemSchema, PIPELINE, type Schema, valueSchema } from '../../compiler/shape/schema';
import { child, items, type Node } from '../../compiler/yaml/tree';
import { analyse, type Pipeline } from '../pipeline';
import type { Scan, Step } from './cursor';

export type ListFolder = (folder: string) => { name: string; isFolder: boolean }[];

export interface Request extends Scan {
  pipeline: Pipeline;
  text: string;
  cursor: number;
  list: ListFolder;
  /** The word at the cursor, inside its quotes. */
  span: Span;
  /** The part of it before the cursor. */
  typed: string;
}

/** The last repaired model, cached since every position in one word repairs to the same text. */
let last: { pipeline: Pipeline; repaired: string; model: Model } | undefined;

export function schemaAt(path: Step[]): Schema | undefined {
  let schema: Schema | undefined = PIPELINE;
  for (const step of path)
    schema = schema && (typeof step === 'number' ? itemSchema(schema) : valueSchema(schema, step));
  return schema;
}

/** The pipeline as it would be with other text in one of its files. */
export function modelWith(
  { uri, file, read }: Pipeline,
  changed: (path: string) => string | undefined,
): Model {
  return analyse(uri, file, (path) => changed(path) ?? read(path)).model;
}

/** The model of the pipeline with its half-typed parts repaired, and `instead` at the cursor. */
export function repairedModel({ pipeline, text, caret, repairs }: Request, instead: string): Model {
  const edits = [{ ...caret.token, text: instead }, ...repairs].sort((a, b) => a.start - b.start);
  const repaired = applyEdits(text, edits);
  if (last?.pipeline !== pipeline || last.repaired !== repaired) {
    const model = modelWith(pipeline, (path) => (path === pipeline.file ? repaired : undefined));
    last = { pipeline, repaired, model };
  }
  return last.model;
}

/** The pipeline's model. It is compiled again, repaired, only if the text does not parse. */
export function modelOf(request: Request): Model {
  const { pipeline, caret } = request;
  if (pipeline.model.files[0]?.shaped) return pipeline.model;
  return repairedModel(request, caret.role === 'key' || caret.frame.flow ? 'x' : '');
}

/** The innermost stage that a path leads through. */
export function stageAt({ drafts: [draft] }: Model, path: Step[]): Declaration | undefined {
  let node: Node | undefined = draft?.node;
  let stage: Declaration | undefined;
  for (const step of path) {
    node = typeof step === 'number' ? items(node)[step] : child(node, step);
    stage = (stage ? stage.inside : draft?.lists[0])?.members.find((each) => each.node === node) ?? stage;
  }
  return stage;
}

/** A value as it must be written at the cursor for YAML to read it back. */
export function written({ caret: { token, frame } }: Request, value: string): string {
  if (token.style === 'double') return JSON.stringify(value).slice(1, token.open ? undefined : -1);
  if (token.style === 'single') return value.replaceAll("'", "''") + (token.open ? "'" : '');
  const misread = /^(?:[\s!-$&'*,>?@[\]`{-}%]|-(?!\S))|:(?!\S)|\s#|\s$|\p{Cc}|^$/u.test(value);
  return misread || (frame.flow && /[,[\]{}]/.test(value)) ? JSON.stringify(value) : value;
}
