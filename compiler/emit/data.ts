// YAML data that may hold expressions anywhere: a `for-each` list, and the values of `with`.

import { slotsIn } from '../expressions/split';
import { BOOL, DYN, join, members, STRING, type Type } from '../expressions/types';
import type { Json, Value } from '../plan';
import { entries, type Node } from '../yaml/tree';
import type { Site } from './draft';
import { toJson } from './fields';
import { noteText, typedTemplate } from './text';

export interface Data {
  value: Value;
  type: Type;
}

export function emitData(node: Node, site: Site): Data {
  switch (node.kind) {
    case 'list': {
      const parts = node.items.map((item) => emitData(item, site));
      const element = common(parts.map(({ type }) => type));
      return { value: { items: parts.map(({ value }) => value) }, type: { kind: 'list', element } };
    }
    case 'mapping': {
      const parts = entries(node).map(({ key, value }) => {
        site.declared.add(key.text);
        return { name: key.text, ...emitData(value, site) };
      });
      return {
        value: { fields: Object.fromEntries(parts.map(({ name, value }) => [name, value])) },
        type: members('field', Object.fromEntries(parts.map(({ name, type }) => [name, type]))),
      };
    }
    case 'scalar': {
      if (holdsExpression(node)) {
        const { template, type } = typedTemplate(node, site);
        return { value: { template }, type: stored(type) };
      }
      noteText(node, site);
      const json = toJson(node, undefined, '', site.report);
      return { value: asValue(json), type: scalarType(json) };
    }
    case 'broken':
      return { value: { literal: null }, type: DYN };
  }
}

export function holdsExpression(node: Node): boolean {
  if (node.kind === 'scalar') return slotsIn(node.text).length > 0;
  if (node.kind === 'list') return node.items.some(holdsExpression);
  return entries(node).some(({ value }) => holdsExpression(value));
}

export function asValue(json: Json): Value {
  if (typeof json === 'string') return { template: [json] };
  if (json === null || typeof json !== 'object') return { literal: json };
  if (Array.isArray(json)) return { items: json.map(asValue) };
  return { fields: Object.fromEntries(Object.entries(json).map(([name, inner]) => [name, asValue(inner)])) };
}

/** A value's type once it has been through JSON, which has one kind of number. */
export function stored(type: Type): Type {
  if (type.kind === 'int') return { kind: 'double' };
  return 'element' in type ? { ...type, element: stored(type.element) } : type;
}

function scalarType(json: Json): Type {
  if (typeof json === 'number') return { kind: 'double' };
  if (typeof json === 'boolean') return BOOL;
  return json === null ? DYN : STRING;
}

/** The common type of a list's items. Objects get the union of their fields, so a misspelt one is still caught. */
function common(types: Type[]): Type {
  if (types.length === 0 || !types.every((type) => type.kind === 'members')) return join(types);
  const fields = new Map<string, Type[]>();
  for (const type of types) {
    for (const name of type.names()) {
      const found = fields.get(name) ?? [];
      found.push(type.get(name) ?? DYN);
      fields.set(name, found);
    }
  }
  return members('field', Object.fromEntries([...fields].map(([name, found]) => [name, common(found)])));
}
