// The types of expressions, and the interfaces of their checker.
import type { ASTNode } from '@marcbachmann/cel-js';
import type { Code } from '../codes';
import type { Span } from '../files/source';
import type { Field, Fields, Json } from '../plan';
import type { Suggestion } from '../reporting/scalar-fixes';

export type Type =
  | { kind: 'string' | 'double'; options?: Json[] | undefined }
  | { kind: 'int' | 'uint' | 'bool' | 'null' | 'bytes' | 'timestamp' | 'duration' | 'type' }
  /** Known only at run time, or not at all after a mistake. It fits everywhere. */
  | { kind: 'dyn' }
  | { kind: 'list' | 'map'; element: Type }
  | Members;

/** An object whose names are all known. */
export interface Members {
  kind: 'members';
  /** What one member is called: "input". */
  noun: string;
  names(): Iterable<string>;
  get(name: string): Type | undefined;
  /** Set on `stages`, on one stage and on its outputs, so that reads of them can be recorded. */
  about?: { stage?: string; outputs?: true } | undefined;
  /** The former `about` of a value that has been read whole. The language server uses it. */
  takenFrom?: Members['about'];
  /** For the outputs in a stage's `results`: that stage's id. */
  instanceOf?: string;
  /** The error message for each member that only other kinds of stage have. */
  absent?: Map<string, string>;
}

export const DYN: Type = { kind: 'dyn' };
export const BOOL: Type = { kind: 'bool' };
export const STRING: Type = { kind: 'string' };

export function members(noun: string, types: Record<string, Type>): Members {
  return {
    kind: 'members',
    noun,
    names: () => Object.keys(types),
    get: (name) => (Object.hasOwn(types, name) ? types[name] : undefined),
  };
}

/** `invalidFields` are the fields with errors, which get the type `dyn`. */
export function fieldsType(noun: string, fields: Fields, invalidFields?: Set<Field>): Members {
  return {
    kind: 'members',
    noun,
    names: () => Object.keys(fields),
    get(name) {
      const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
      return field && fieldType(field, invalidFields);
    },
  };
}

export function fieldType(field: Field, invalidFields?: Set<Field>): Type {
  if (invalidFields?.has(field)) return DYN;
  switch (field.type) {
    case 'string':
      return { kind: 'string', options: field.enum };
    case 'number':
      return { kind: 'double', options: field.enum };
    case 'boolean':
      return BOOL;
    case 'list':
      return { kind: 'list', element: field.items ? fieldType(field.items, invalidFields) : DYN };
    case 'object':
      return field.fields ? fieldsType('field', field.fields, invalidFields) : { kind: 'map', element: DYN };
  }
}

const NAMES: Record<Type['kind'], string> = {
  string: 'a string',
  int: 'a number',
  uint: 'an unsigned number',
  double: 'a number',
  bool: 'a boolean',
  null: 'null',
  bytes: 'bytes',
  timestamp: 'a timestamp',
  duration: 'a duration',
  type: 'a type',
  dyn: 'any value',
  list: 'a list',
  map: 'an object',
  members: 'an object',
};

export function nameOf(type: Type): string {
  return NAMES[type.kind];
}

/** Whether a value of one type can stand where another is wanted. */
export function fits(type: Type, wanted: Type): boolean {
  if (type.kind === 'dyn' || wanted.kind === 'dyn') return true;
  if (type.kind === 'list' && wanted.kind === 'list') return fits(type.element, wanted.element);
  return nameOf(type) === nameOf(wanted);
}

/** The type of a value that may be any of several. */
export function join(types: Type[]): Type {
  const [first = DYN] = types;
  if (types.every((type) => type === first)) return first;
  if (types.every((type) => type.kind === 'int')) return first;
  if (types.every((type) => type.kind === 'int' || type.kind === 'double')) return { kind: 'double' };
  if (types.some((type) => type.kind !== first.kind)) return DYN;
  if (first.kind === 'string') {
    const options = types.map((type) => ('options' in type ? type.options : undefined));
    return options.includes(undefined)
      ? STRING
      : { kind: 'string', options: [...new Set(options.flatMap((each) => each ?? []))] };
  }
  if (types.every((type) => type.kind === 'members')) return joinMembers(types);
  if (!('element' in first)) return first;
  return { kind: first.kind, element: join(types.map((type) => ('element' in type ? type.element : DYN))) };
}

/** An object with the union of the fields, so that a misspelt one is still caught. */
function joinMembers(types: Members[]): Members {
  return {
    kind: 'members',
    noun: 'field',
    names: () => new Set(types.flatMap((type) => [...type.names()])),
    get(name) {
      const found = types.flatMap((type) => type.get(name) ?? []);
      return found.length > 0 ? join(found) : undefined;
    },
  };
}

/** What an expression can name where it stands. */
export interface Names {
  variables: Map<string, Type>;
  /** The error message for each name that is in scope only elsewhere. */
  absent: Map<string, string>;
  /** Every stage and field name, to tell a hyphen in a name from a minus. */
  declared: Set<string>;
}

/** A read of a stage: of one output, of all of them (`true`), or of neither. */
interface StageUse extends Span {
  stage: string;
  output: string | boolean;
  /** The output is read in the stage's `results`, with no test of whether it is there. */
  ofInstance?: true;
}

/** Where the checker sends what it finds. Spans are within the expression. */
export interface Listener {
  /** `instead` is the fix: text to replace all of `at`. */
  problem(code: Code, at: Span, message: string, instead?: string): void;
  /** Called when a variable is read, unless the expression itself binds it. */
  read(name: string): void;
  use(use: StageUse): void;
  /** Called when an input is read, or all of them (`true`). */
  input(name: string | true): void;
  /** Called for each node, after its children. `bound` marks a name that the expression binds itself. */
  typed?(node: ASTNode, type: Type, bound: boolean): void;
  suggest(word: string, candidates: () => Iterable<string>): Suggestion;
}

/** The checker, as the checks of operators and calls see it. */
export interface CheckContext {
  readonly source: string;
  readonly listener: Listener;
  /** Each `x.name` in the expression, and the `has` that tests it, if any. */
  readonly selections: Map<ASTNode, ASTNode | undefined>;
  /** The type of a node whose whole value is used. */
  check(node: ASTNode): Type;
  /** Like `check`, with one more name in scope. */
  checkWith(name: string, type: Type, node: ASTNode): Type;
  /** The type of an object's member, which must be there. */
  member(type: Members, name: string, at: Span): Type;
  requireBoolean(node: ASTNode, type: Type): void;
  /** Reports an error, and returns `dyn`, which causes no follow-on errors. */
  fail(code: Code, at: Span, message: string, instead?: string): Type;
  text(at: Span): string;
}
