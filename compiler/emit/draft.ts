// The compiler's intermediate form, which rules read: each part of the plan beside its YAML node.
import type { Names, Type } from '../expressions/types';
import type { PipelineFile } from '../files/read-files';
import type { Span } from '../files/source';
import type { StageKind } from '../kinds';
import { memoizeWeakly } from '../memoize';
import type { Agent, Criterion, Field, Fields, Plan, Stage } from '../plan';
import type { Report } from '../reporting/report';
import type { Mapping, Node, Scalar } from '../yaml/tree';

/** One pipeline file. A file has a draft for each `uses` of it, since each may pass it other settings. */
export interface Draft {
  node: Mapping;
  report: Report;
  requirements: PipelineFile['requirements'];
  /** Whether this draft is for a `uses` in another file. */
  used: boolean;
  /** The checkpoint mode and secrets of the main pipeline. */
  policy: { files: Plan['checkpoint']['files']; secrets: string[] };
  /** All stages at any depth, in the order written, with placeholders wherever there were errors. */
  stages: StageDraft[];
  /** The nodes of the file's agents and their MCP servers, each of which has a `command` and an `env`. */
  programs: Node[];
  /** Every list of stages, the top-level one first. */
  lists: StageList[];
  references: Reference[];
  expressions: WrittenExpression[];
  texts: WrittenText[];
}

/** A script, or text that can hold expressions, in which something may be meant as one. */
export interface WrittenText {
  node: Scalar;
  site: Site;
  isScript: boolean;
}

/** An expression where it was written, with all that it could name there. */
export interface WrittenExpression {
  node: Scalar;
  /** The expression's span within the scalar's text. */
  body: Span;
  names: Names;
  stage: Declaration | undefined;
  list: StageList;
  /** The report of the file that holds the expression, which may be a prompt file. */
  report: Report;
}

export interface StageList {
  /** The group that holds this list. Undefined at the top level. */
  owner: Declaration | undefined;
  members: Declaration[];
  /** If two stages share an id, this has the first. */
  byId: Map<string, Declaration>;
  /** An error leaves some stage's id unknown, so unknown ids are not reported. */
  idsUnknown: boolean;
}

/** What other stages can know of a stage, before any expression is read. */
export interface Declaration {
  node: Mapping;
  id: Scalar | undefined;
  list: StageList;
  /** A group's own `stages`. */
  inside: StageList | undefined;
  used: PipelineFile | undefined;
  instances: StageKind | undefined;
  /** The type of its items, once its `for-each` has been read. */
  item: Type | undefined;
  /** Undefined when an error leaves the outputs unknown. */
  outputs: Fields | undefined;
  needs: Need[];
  /** An error leaves some of the stage's needs unknown. */
  needsUnknown: boolean;
}

export interface Need {
  on: Declaration;
  /** Where the need is written. Undefined for the implicit need on the stage above. */
  at: Scalar | undefined;
}

export interface StageDraft {
  declaration: Declaration;
  node: Mapping;
  /** With `for-each` or `repeat`, `stage` is the instance and `listed` stands for them all. Otherwise they are one. */
  stage: Stage;
  listed: Stage;
  /** Whether an enclosing group has `workspace: read`. */
  readOnly: boolean;
  /** The criteria as written, before each `ref` is expanded. */
  criteria: { node: Mapping; criterion: Criterion }[];
}

/** An expression's read of a stage. */
interface Reference {
  /** The stage that reads. Undefined in the pipeline's own outputs. */
  from: Declaration | undefined;
  to: Declaration;
  /** The output that it reads, `true` for all of them, or `false` where it names the stage. */
  output: string | boolean;
  /** Whether the output is read through the stage's `results`. */
  ofInstance: boolean;
  /** The report of the file that holds the expression, which may be a prompt file. */
  report: Report;
  /** A function, since finding the span is slow and only a diagnostic needs it. */
  at(): Span;
}

export type Rule = (draft: Draft) => void;

/** What all parts of one file share while they are emitted. */
export interface FileContext {
  file: PipelineFile;
  report: Report;
  lists: StageList[];
  references: Reference[];
  expressions: WrittenExpression[];
  texts: WrittenText[];
  /** The names of all stages and fields. */
  declared: Set<string>;
  /** Fields that have errors. Their uses are not checked, to avoid follow-on errors. */
  invalidFields: Set<Field>;
  agents: Agents;
}

/** A file's own agents. Each still has its `model` apart from its command, since a stage may choose another. */
export interface Agents {
  byName: Map<string, Agent>;
  /** An error leaves some agent's name unknown, so unknown agents are not reported. */
  namesUnknown: boolean;
  /** The agent of a prompt that names none. */
  fallback: Agent | undefined;
}

/** A position where expressions can be written, with the names that are in scope there. */
export interface Site extends FileContext {
  names: Names;
  stage: Declaration | undefined;
  /** The innermost list whose stages can be named. */
  list: StageList;
  /** The names, such as `item`, that the expressions here have read so far. */
  read: Set<string>;
}

/** A list of stages and the lists that enclose it, innermost first. */
export function listsAround(list: StageList): StageList[] {
  return list.owner ? [list, ...listsAround(list.owner.list)] : [list];
}

/** Looks a stage id up in a list, and then in the lists that enclose it. */
export function findStage(list: StageList, id: string): Declaration | undefined {
  return list.byId.get(id) ?? (list.owner && findStage(list.owner.list, id));
}

/** In `inputsRead`, stands for every input: `inputs` is read whole, or an error hides what is read. */
export const EVERY_INPUT = '*';

/** The inputs that expressions have read so far, by the report of the file that declares them. */
export const inputsRead = memoizeWeakly<Report, Set<string>>(() => new Set());

/** A stage and the groups that enclose it, innermost first. */
export function withGroups(stage: Declaration | undefined): Declaration[] {
  return stage ? [stage, ...withGroups(stage.list.owner)] : [];
}
