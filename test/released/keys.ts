// The language's keys, as `owner.key`, where the owner is the title of the map in the schema.
import schema from '../../schema/pipeline.schema.json';

const resolved = (node) => (node.$ref ? schema.definitions[node.$ref.split('/').at(-1)] : node);
const nameOf = (node, key) => `${node.title.replaceAll(' ', '-')}.${key}`;

/** Every key, and every `key=value` where the values are a fixed set. */
export function keysOfSchema(node = schema, seen = new Set()) {
  if (seen.has(node)) return [];
  seen.add(node);
  const own = Object.entries(node.properties ?? {}).flatMap(([key, child]) => {
    const values = resolved(child).enum ?? resolved(child).items?.enum ?? [];
    return [nameOf(node, key), ...values.map((value) => `${nameOf(node, key)}=${value}`)];
  });
  const inside = [...Object.values(node.properties ?? {}), node.items, node.additionalProperties];
  return [...own, ...inside.filter(Boolean).flatMap((child) => keysOfSchema(resolved(child), seen))];
}

export function keysUsed(value, node = schema) {
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((each) => keysUsed(each, resolved(node.items ?? {})));
  return Object.entries(value).flatMap(([key, each]) => {
    const known = node.properties?.[key];
    const inside = keysUsed(each, resolved(known ?? (node.additionalProperties || {})));
    return known ? [nameOf(node, key), ...inside] : inside;
  });
}
