import type { Names } from '../expressions/context';
import type { PipelineFile } from '../files/read-files';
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
  /** Fields with mistakes, whose uses are not checked. */
  invalidFields: Set<Field>;
  agents: Agents;
}

/** A file's own agents. Each still has its `model` apart from its command, since a stage may choose another. */
export interface Agents {
  byName: Map<string, Agent>;
  /** A mistake hides some agent's name, so an unknown one may be right. */
  namesUnknown: boolean;
  /** The agent of a prompt that names none. */
  fallback: Agent | undefined;
}

/** A place where expressions stand. */
export interface Site extends FileContext {
  names: Names;
  stage: Declaration | undefined;
  /** The innermost list whose stages can be named. */
  list: StageList;
  /** The names, such as `item`, that the expressions here have read so far. */
  read: Set<string>;
}

/** A list and those around it, nearest first. */
export function listsAround(list: StageList): StageList[] {
  return list.owner ? [list, ...listsAround(list.owner.list)] : [list];
}

/** The nearest name wins. */
export function findStage(list: StageList, id: string): Declaration | undefined {
  return list.byId.get(id) ?? (list.owner && findStage(list.owner.list, id));
}

// The inputs that a file's expressions have read, in its own text and in its prompts' files.

/** Stands for all of them: `inputs` is read whole, or a mistake hides what is read. */
export const EVERY_INPUT = '*';

const reads = new WeakMap<Report, Set<string>>();

/** `report` is that of the file that declares them. */
export function inputsRead(report: Report): Set<string> {
  const read = reads.get(report) ?? new Set();
  reads.set(report, read);
  return read;
}
