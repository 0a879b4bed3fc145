import type { Names } from '../expressions/context';
import type { PipelineFile } from '../files/read-files';
import { memoizeWeakly } from '../memoize';
import type { Agent, Field } from '../plan';
import type { Report } from '../reporting/report';
import type { Declaration, Reference, StageList, WrittenExpression } from './draft';

/** What all parts of one file share while they are emitted. */
export interface FileContext {
  file: PipelineFile;
  report: Report;
  lists: StageList[];
  references: Reference[];
  expressions: WrittenExpression[];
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
