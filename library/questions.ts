// The fields of a question, which are written as a pipeline writes them, and the type of their answers.
import type { FieldType, Json, Values } from '../compiler/plan';
import { isObject } from '../runtime/core/json';

/** A type alone, or a type with more to say. */
type Question =
  | FieldType
  | {
      /** By default `string`. */
      type?: FieldType;
      description?: string;
      default?: unknown;
      enum?: readonly unknown[];
      items?: Question;
      fields?: Questions;
    };

export type Questions = { readonly [name: string]: Question };

export type Answers<Q extends Questions> = { -readonly [Name in keyof Q]: AnswerTo<Q[Name]> };

type AnswerTo<Q> = Q extends FieldType
  ? { string: string; number: number; boolean: boolean; list: Json[]; object: Record<string, Json> }[Q]
  : Q extends { enum: readonly (infer Choice)[] }
    ? Choice
    : Q extends { items: infer Item }
      ? AnswerTo<Item>[]
      : Q extends { fields: infer Inner extends Questions }
        ? Answers<Inner>
        : Q extends { type: infer Type }
          ? AnswerTo<Type>
          : string;

/** Writes out the short forms. Whatever else is wrong is left for the check of the call. */
export function toFields(questions: Json): Json {
  if (!isObject(questions)) return questions;
  return Object.fromEntries(Object.entries(questions).map(([name, question]) => [name, toField(question)]));
}

function toField(question: Json): Json {
  if (typeof question === 'string') return { type: question };
  if (!isObject(question)) return question;
  const field: Values = { type: 'string', ...question };
  if (question.items) field.items = toField(question.items);
  if (question.fields) field.fields = toFields(question.fields);
  return field;
}
