// Lookups in the pipeline's JSON Schema.
import pipeline from '../../schema/pipeline.schema.json';
import type plan from '../../schema/plan.schema.json';
import type { Evidence, Work } from '../plan';

export interface Schema {
  $ref?: string;
  title?: string;
  description?: string;
  type?: string | string[];
  pattern?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  propertyNames?: Schema;
  items?: Schema;
  enum?: unknown[];
  definitions?: Record<string, Schema>;
}

export const PIPELINE: Schema = pipeline;

// These fail to compile until the schemas have every kind. A group is written as `stages` or `uses`.
type Has<Keys extends string, _ extends Record<Keys, object>> = never;
type _CriterionKeys = Has<Evidence['kind'], typeof pipeline.definitions.criterion.properties>;
type _StageKeys = Has<Exclude<Work['kind'], 'group'>, typeof pipeline.definitions.stage.properties>;
type _PlanDefinitions = Has<Evidence['kind'] | Work['kind'], typeof plan.definitions>;

export function resolve(schema: Schema): Schema {
  return schema.$ref
    ? (PIPELINE.definitions?.[schema.$ref.slice('#/definitions/'.length)] ?? schema)
    : schema;
}

export function hasKey(schema: Schema | undefined, key: string): boolean {
  return Object.hasOwn(schema?.properties ?? {}, key);
}

/** Undefined where the schema says nothing of the value. */
export function valueSchema(schema: Schema, key: string): Schema | undefined {
  const found = hasKey(schema, key) ? schema.properties?.[key] : schema.additionalProperties;
  return typeof found === 'object' ? resolve(found) : undefined;
}

export function itemSchema(schema: Schema): Schema | undefined {
  return schema.items && resolve(schema.items);
}

export function allows(schema: Schema, type: string): boolean {
  return Array.isArray(schema.type) ? schema.type.includes(type) : schema.type === type;
}

/** A mapping's schema, and the keys that lead to it. */
export interface KeyLocation {
  schema: Schema;
  path: string[];
}

/** Every place that takes a key, searching down from `from`, nearest first. */
export function locationsOfKey(key: string, from: Schema): KeyLocation[] {
  const seen = new Set([from]);
  const places: KeyLocation[] = [{ schema: from, path: [] }];
  for (const { schema, path } of places) {
    for (const [name, property] of Object.entries(schema.properties ?? {})) {
      const value = resolve(property);
      const inner = value.properties ? value : (itemSchema(value) ?? valueSchema(value, ''));
      if (!inner?.properties || seen.has(inner)) continue;
      seen.add(inner);
      places.push({ schema: inner, path: [...path, name] });
    }
  }
  return places.filter(({ schema }) => hasKey(schema, key));
}
