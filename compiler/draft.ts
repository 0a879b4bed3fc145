// A pipeline on its way to a plan: each part beside the text that it came from. Rules read this.
import type { Criterion, Fields, Plan, Stage } from './plan';
import type { Report } from './report';
import type { Span } from './source';
import type { Mapping, Scalar } from './yaml/tree';

export interface Draft {
  node: Mapping;
  /** Holds stand-ins wherever there were mistakes. */
  plan: Plan;
  stages: StageDraft[];
  references: Reference[];
}

/** What other stages can know of a stage, before any expression is read. */
export interface Declaration {
  node: Mapping;
  id: Scalar | undefined;
  /** Undefined when a mistake hides them. */
  outputs: Fields | undefined;
  needs: Need[];
  /** A mistake hides some of what it needs. */
  needsUnknown: boolean;
}

export interface Need {
  on: Declaration;
  /** Undefined for the default, the stage above. */
  at: Scalar | undefined;
}

export interface StageDraft {
  declaration: Declaration;
  node: Mapping;
  stage: Stage;
  criteria: { node: Mapping; criterion: Criterion }[];
}

/** An expression's read of a stage. */
export interface Reference {
  /** Undefined in the pipeline's own outputs. */
  from: Declaration | undefined;
  to: Declaration;
  /** The output that it reads, `true` for all of them, or `false` where it names the stage. */
  output: string | boolean;
  /** Finding the place costs time, which only a diagnostic is worth. */
  at(): Span;
}

export type Rule = (draft: Draft, report: Report) => void;
