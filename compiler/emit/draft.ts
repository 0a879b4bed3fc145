// A pipeline on its way to a plan: each part beside the text that it came from. Rules read this.
import type { Names } from '../expressions/context';
import type { Type } from '../expressions/types';
import type { PipelineFile } from '../files/read-files';
import type { Span } from '../files/source';
import type { Criterion, Fields, Plan, Stage } from '../plan';
import type { Report } from '../reporting/report';
import type { Mapping, Node, Scalar } from '../yaml/tree';

/** One file. A file that is used has a draft for each use, since each may pass it other settings. */
export interface Draft {
  node: Mapping;
  report: Report;
  requirements: PipelineFile['requirements'];
  /** Another file uses it. */
  used: boolean;
  /** That of the pipeline that is run. */
  policy: { files: Plan['checkpoint']['files']; secrets: string[] };
  /** At any depth, in the order written. They hold stand-ins wherever there were mistakes. */
  stages: StageDraft[];
  /** Each of its `agents` and each of their servers, which have a `command` and an `env`. */
  programs: Node[];
  /** The file's own list comes first. */
  lists: StageList[];
  references: Reference[];
  expressions: WrittenExpression[];
}

/** An expression where it was written, with all that it could name there. */
export interface WrittenExpression {
  node: Scalar;
  /** Within the scalar's text. */
  body: Span;
  names: Names;
  stage: Declaration | undefined;
  list: StageList;
  /** That of the file in which it stands, which may be a prompt's. */
  report: Report;
}

export interface StageList {
  /** The group that it is the work of. */
  owner: Declaration | undefined;
  members: Declaration[];
  /** Of two with one id, the first. */
  byId: Map<string, Declaration>;
  /** A mistake hides some stage's id, so an unknown one may be right. */
  idsUnknown: boolean;
}

/** What other stages can know of a stage, before any expression is read. */
export interface Declaration {
  node: Mapping;
  id: Scalar | undefined;
  list: StageList;
  /** Its `stages`, or the file that it `uses`. */
  inside: StageList | undefined;
  used: PipelineFile | undefined;
  instances: 'for-each' | 'repeat' | undefined;
  /** The type of its items, once its `for-each` has been read. */
  item: Type | undefined;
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
  /** With `for-each` or `repeat`, `stage` is the instance and `listed` stands for them all. Otherwise they are one. */
  stage: Stage;
  listed: Stage;
  /** A group around it has `workspace: read`. */
  readOnly: boolean;
  /** As written: one with a `ref` stands for all that it names. */
  criteria: { node: Mapping; criterion: Criterion }[];
}

/** An expression's read of a stage. */
export interface Reference {
  /** Undefined in the pipeline's own outputs. */
  from: Declaration | undefined;
  to: Declaration;
  /** The output that it reads, `true` for all of them, or `false` where it names the stage. */
  output: string | boolean;
  /** It reads that output in the stage's `results`. */
  ofInstance: boolean;
  /** That of the file in which it stands, which may be a prompt's. */
  report: Report;
  /** Finding the place costs time, which only a diagnostic is worth. */
  at(): Span;
}

export type Rule = (draft: Draft, report: Report) => void;
