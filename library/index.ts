// `pawl`: compile, run, steer and read pipelines from a program. Each function is the command of its name.
export type { Diagnostic } from '../compiler/diagnostic';
export type { Field, Json, Plan, Values } from '../compiler/plan';
export { PawlError } from '../runtime/errors';
export type { RunEvent } from '../runtime/progress';
export type { DamagedRun } from '../runtime/reading/runs';
export type {
  Caution,
  CautionKind,
  CriterionSummary,
  RemoteSummary,
  Request,
  RunStatus,
  RunSummary,
  StageStatus,
  StageSummary,
  Usage,
  Verdict,
} from '../runtime/summary';
export { type Compilation, compile } from './compile';
export type { DriveOptions, FindOptions, RedoOptions, ResumeOptions, RunRef } from './options';
export {
  cancel,
  type DecideOptions,
  type Decision,
  decide,
  list,
  pause,
  type RunOptions,
  resume,
  run,
  status,
} from './runs';
