// Each value of a YAML file with its schema, even in a file with errors.
import type { PipelineFile } from '../../compiler/files/read-files';
import { memoizeWeakly } from '../../compiler/memoize';
import { itemSchema, PIPELINE, type Schema, valueSchema } from '../../compiler/shape/schema';
import type { Node, Scalar } from '../../compiler/yaml/tree';

export interface SchemaValue {
  /** An item of a list has the list's key. */
  key: Scalar;
  node: Node;
  isItem: boolean;
  /** The schema of the mapping that has the key. It is empty inside free-form data. */
  holder: Schema;
}

const FREE: Schema = {};

/** An anchor's content is visited at its aliases, since only there does it have a schema. */
export const schemaValuesOf = memoizeWeakly((file: PipelineFile): SchemaValue[] => {
  const places: SchemaValue[] = [];
  const seen = new Map<Schema, Set<Node>>();

  function visit(node: Node, schema: Schema, place?: SchemaValue): void {
    if (place) places.push(place);
    if (node.kind === 'scalar' || seen.get(schema)?.has(node)) return;
    seen.set(schema, (seen.get(schema) ?? new Set<Node>()).add(node));
    if (node.kind === 'list' && place) {
      for (const item of node.items)
        visit(item, itemSchema(schema) ?? FREE, { ...place, node: item, isItem: true });
    } else if (node.kind === 'mapping') {
      for (const { key, value } of node.entries.values()) {
        if (schema === PIPELINE && key.text.startsWith('x-')) continue;
        visit(value, valueSchema(schema, key.text) ?? FREE, {
          key,
          node: value,
          isItem: false,
          holder: schema,
        });
      }
    }
  }

  if (file.root) visit(file.root, PIPELINE);
  return places;
});

/** The `require` of each criterion. */
export function sentencesOf(file: PipelineFile): Scalar[] {
  return schemaValuesOf(file).flatMap(({ key, node, holder }) =>
    key.text === 'require' && holder.title === 'criterion' && node.kind === 'scalar' ? [node] : [],
  );
}
