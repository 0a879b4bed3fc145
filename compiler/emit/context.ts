import type { Declaration, Reference } from '../draft';
import type { Names } from '../expressions/context';
import type { Field } from '../plan';
import type { Report } from '../report';

/** What all parts of one pipeline share while they are emitted. */
export interface Context {
  report: Report;
  /** By id. Of two with one id, the first. */
  stages: Map<string, Declaration>;
  /** A mistake hides some stage's id, so an unknown one may be right. */
  idsUnknown: boolean;
  references: Reference[];
  /** The names of all stages and fields. */
  declared: Set<string>;
  /** Fields with mistakes, whose uses are not checked. */
  unsound: Set<Field>;
}

/** A place where expressions stand. */
export interface Site extends Context {
  names: Names;
  stage: Declaration | undefined;
}
