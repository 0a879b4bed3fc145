// CEL's functions, as the library that evaluates them lists them.
import { CompletionItemKind } from 'vscode-languageserver';
import { cel } from '../../compiler/expressions/cel';
import type { Type } from '../../compiler/expressions/types';
import type { Value } from './suggestion';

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

export function typeName(type: Type): string {
  if (type.kind === 'list' && type.element.kind !== 'dyn') return `list of ${typeName(type.element)}`;
  if ('options' in type && type.options) return type.options.map((each) => JSON.stringify(each)).join(' | ');
  return type.kind === 'int' ? 'number' : wordFor(type.kind);
}

function wordFor(name: string): string {
  const kind = name.replace(/<.*|google\.protobuf\./, '').toLowerCase();
  return WORDS[kind] ?? kind;
}

/** The methods of a type, or with no receiver, the global functions. */
export function functionsOf(receiver?: Type): Value[] {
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
