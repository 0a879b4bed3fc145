// Names, functions and the values of enums inside an expression.
import { CompletionItemKind } from 'vscode-languageserver';
import {
  type Declaration,
  type Draft,
  findStage,
  type WrittenExpression,
  withGroups,
} from '../../compiler/emit/draft';
import { cel } from '../../compiler/expressions/cel';
import { split } from '../../compiler/expressions/split';
import type { Type } from '../../compiler/expressions/types';
import { child, scalar } from '../../compiler/yaml/tree';
import { type Ending, readEnding, typeOf } from './partial-expression';
import type { Suggestion, Value } from './request';
import { skip } from './scan';

export interface Scope {
  draft: Draft;
  written: WrittenExpression;
}

export interface Typing {
  text: string;
  cursor: number;
  /** The expression up to the cursor, without YAML's escapes. */
  source: string;
  /** The quote that a string can have here. */
  quote: string;
}

const LONGEST_NAME = 200;

const VARIABLES = new Map(
  Object.entries({
    inputs: 'The values that the run was started with.',
    stages: 'The stages that have finished by now, by their ids.',
    outputs: "This stage's own outputs.",
    item: 'The element of `for-each` that this instance is for.',
    index: 'The position of this instance or round, from 0.',
    attempt: 'The number of this attempt, from 1.',
    feedback: 'Why the last attempt failed. Empty on the first.',
    run: 'This run, which has an `id`.',
    stage: 'This stage, which has a `path`.',
  }),
);

const OF_STAGE = new Map(
  Object.entries({
    status: 'How the stage ended.',
    outputs: 'The values that its work gave.',
    artifacts: 'The path of its folder of artifacts.',
    results: 'The `item`, `status` and `outputs` of each instance.',
    reply: "Its agent's last text.",
  }),
);

/** What follows the `${{` that a text leaves open. */
export function openExpression(text: string): string | undefined {
  const last = split(text).at(-1);
  return typeof last === 'object' && !last.body ? text.slice(last.end) : undefined;
}

export function inExpression(typing: Typing, scope: Scope): Suggestion[] {
  const { text, cursor, source, quote } = typing;
  const tail = source.slice(-LONGEST_NAME);
  const place = (values: Value[], typed: string, rest: RegExp): Suggestion[] => {
    const span = { start: cursor - typed.length, end: skip(rest, text, cursor) };
    return values.map((value) => ({ kind: CompletionItemKind.Field, ...value, span }));
  };
  const before = (length: number): Ending =>
    readEnding(source.slice(0, source.length - length), scope.written.names);

  const whole = before(0);
  if (whole.quote !== undefined) {
    const typed = source.slice(whole.quote + 1);
    return /^[\w ./-]*$/.test(typed) ? place(optionsOf(whole, ''), typed, /[\w-]*/y) : [];
  }
  const member = /\.([\w-]*)$/.exec(tail)?.[1];
  if (member !== undefined) {
    const members = membersOf(before(member.length + 1), scope);
    // A hyphen that does not continue a member's name is a minus.
    if (!member.includes('-') || members.some(({ label }) => label.startsWith(member)))
      return place(members, member, /\w*(?:-[A-Za-z_]\w*(?![\w.(]))*/y);
  }
  const word = /\w*$/.exec(tail)?.[0] ?? '';
  const ending = before(word.length);
  if (ending.operand !== '' || /^\d/.test(word)) return [];
  return place([...optionsOf(ending, quote), ...startsOf(ending)], word, /\w*/y);
}

function startsOf({ names }: Ending): Value[] {
  const variables = [...names.variables].map(([label, type]) => ({
    label,
    kind: CompletionItemKind.Variable,
    detail: typeName(type),
    docs: VARIABLES.get(label),
  }));
  const constants = ['true', 'false'].map((label) => ({ label, kind: CompletionItemKind.Keyword }));
  return [...variables, ...functionsOf(), ...constants];
}

/** The enum values for the right side of a comparison, less those that would need escaping. */
function optionsOf({ compared, names }: Ending, quote: string): Value[] {
  const type = compared ? typeOf(compared, names) : undefined;
  return (type?.kind === 'string' ? (type.options ?? []) : [])
    .map(String)
    .filter((option) => /^[\w ./-]+$/.test(option))
    .map((option) => ({
      label: quote + option + quote,
      kind: CompletionItemKind.EnumMember,
      filter: option,
    }));
}

function membersOf({ operand, names }: Ending, scope: Scope): Value[] {
  if (operand === '') return [];
  const type = typeOf(operand, names);
  if (type.kind !== 'members') {
    const [root = ''] = operand.split('.', 1);
    const isKnown =
      type.kind !== 'dyn' || (names.variables.has(root) && !VARIABLES.has(root)) || root === 'item';
    return isKnown ? functionsOf(type) : [];
  }
  const finished = type.noun === 'stage' ? finishedStages(scope.written) : undefined;
  return [...type.names()]
    .filter((name) => /^[A-Za-z_][\w-]*$/.test(name) && (finished?.has(name) ?? true))
    .map((label) => ({ label, ...describe(operand, label, type.get(label), scope) }));
}

function describe(
  operand: string,
  name: string,
  type: Type | undefined,
  { draft, written }: Scope,
): Partial<Value> {
  const [root, id, part, ...rest] = operand.split('.');
  const detail = type && typeName(type);
  if (operand === 'inputs')
    return { detail, quoted: scalar(child(child(draft.node, 'inputs'), name), 'description')?.text };
  if (operand === 'outputs') return { detail, quoted: written.stage?.outputs?.[name]?.description };
  if (root !== 'stages' || rest.length > 0) return { detail };
  const stage = findStage(written.list, id ?? name);
  if (!id)
    return { kind: CompletionItemKind.Module, detail: 'stage', quoted: scalar(stage?.node, 'name')?.text };
  return part
    ? { detail, quoted: stage?.outputs?.[name]?.description }
    : { detail, docs: OF_STAGE.get(name) };
}

/** The ids of the stages that an expression may read: those waited for, and a finished group's own. */
function finishedStages({ stage, list }: WrittenExpression): Set<string> {
  const finished = new Set<Declaration>(stage?.list === list ? [] : list.members);
  for (const { needs } of withGroups(stage)) for (const { on } of needs) finished.add(on);
  for (const { needs } of finished) for (const { on } of needs) finished.add(on);
  const ids = [...finished].flatMap((each) =>
    each.id && findStage(list, each.id.text) === each ? each.id.text : [],
  );
  return new Set(ids);
}

// CEL's functions, as the library that evaluates them lists them.

/** Signatures for CEL's macros, whose arguments the library types only as syntax trees. */
const MACROS: Record<string, [signature: string, docs: string]> = {
  has: ['has(object.field): boolean', 'Whether the field is there.'],
  all: ['all(x, condition): boolean', 'Whether the condition holds for every element.'],
  exists: ['exists(x, condition): boolean', 'Whether the condition holds for any element.'],
  exists_one: ['exists_one(x, condition): boolean', 'Whether the condition holds for exactly one element.'],
  filter: ['filter(x, condition): list', 'The elements for which the condition holds.'],
  map: ['map(x, value): list', 'The value for each element.'],
};

const WORDS: Record<string, string> = {
  bool: 'boolean',
  double: 'number',
  dyn: 'any',
  map: 'object',
  members: 'object',
};

const known = new Map<string | undefined, Value[]>();

function typeName(type: Type): string {
  if (type.kind === 'list' && type.element.kind !== 'dyn') return `list of ${typeName(type.element)}`;
  if ('options' in type && type.options) return type.options.map((each) => JSON.stringify(each)).join(' | ');
  return type.kind === 'int' ? 'number' : wordFor(type.kind);
}

function wordFor(name: string): string {
  const kind = name.replace(/<.*|google\.protobuf\./, '').toLowerCase();
  return WORDS[kind] ?? kind;
}

/** The methods of a type, or with no receiver, the global functions. */
function functionsOf(receiver?: Type): Value[] {
  const word = receiver && wordFor(receiver.kind);
  const functions = known.get(word) ?? functionsOn(word);
  known.set(word, functions);
  const element = receiver?.kind === 'list' ? receiver.element.kind : 'dyn';
  const takes: Record<string, string[]> = { sum: ['int', 'double', 'dyn'], join: ['string', 'dyn'] };
  return functions.filter(({ label }) => takes[label]?.includes(element) ?? true);
}

function functionsOn(word: string | undefined): Value[] {
  const ways = new Map<string, string[]>();
  // A value whose type is not known is most often text or a list.
  const receivers = word === 'any' ? ['string', 'list'] : [word];
  for (const { name, receiverType, params, returnType } of cel().getDefinitions().functions) {
    if (!receivers.includes(receiverType ? wordFor(receiverType) : undefined) || name === 'dyn') continue;
    const way = `${name}(${params.map(({ type }) => wordFor(type)).join(', ')}): ${wordFor(returnType)}`;
    ways.set(name, [...new Set([...(ways.get(name) ?? []), way])]);
  }
  return [...ways].map(([label, all]) => {
    const [detail = all[0], docs = all.map((way) => `\`${way}\``).join('\n\n')] = MACROS[label] ?? [];
    const isLoop = word && Object.hasOwn(MACROS, label);
    const inside = isLoop ? '${1:x}, $2' : all.every((way) => way.includes('()')) ? '' : '$1';
    const kind = word ? CompletionItemKind.Method : CompletionItemKind.Function;
    return { label, kind, detail, docs, text: `${label}(${inside})`, snippet: true };
  });
}
