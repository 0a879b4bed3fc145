// What the two displays of a run's progress share.
import { count } from '../../compiler/reporting/wording';
import { formatDuration } from '../../compiler/values/duration';
import type { RestoreCause, RunEvent } from '../../runtime/progress';
import { bold, dim, indent, type Line, toned, WRAP } from '../terminal/line';
import { changeLines } from '../views/changes';
import type { UndoCommand } from '../views/next-commands';
import { oneLine } from '../views/text';

export interface Progress {
  show(event: RunEvent): void;
  /** Clears the display so that other text can be printed. A later event starts it again. */
  stop(): void;
  /** Like `stop`, but keeps the state of running stages, as the run goes on meanwhile. */
  suspend(): void;
}

export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

const CAUSES: Record<RestoreCause, string> = {
  resume: 'to the last checkpoint',
  protect: 'that the stage may not change',
  retry: 'for a clean retry',
  continue: 'so that nothing builds on failed work',
  judge: 'that the judge changed',
  swap: "to the work's own, after the guard's check",
  guard: 'to the accepted checks',
  recheck: 'that changed during a recheck',
  merge: 'to finish a merge',
  tick: 'to tick the boxes of a stage that passed',
  rewind: 'to the checkpoint',
  load: 'as the run had them',
};

export function startLine({ run, resumed }: EventOf<'run-started'>): Line {
  return [WRAP, resumed ? 'Resuming run ' : 'Starting run ', bold(run.id), ` of ${run.name}`];
}

export function noticeLine({ level, message }: EventOf<'notice'>): Line {
  return [level === 'warning' ? toned('yellow', 'warning') : dim('note'), ': ', WRAP, oneLine(message)];
}

export function restoreLines(
  { run, cause, changes, rescue }: EventOf<'restored'>,
  undoCommand: UndoCommand,
  label: Line = [],
): Line[] {
  if (changes.length === 0) return [];
  return [
    [WRAP, ...label, `Restored ${count(changes.length, 'file')} ${CAUSES[cause]}:`],
    ...indent([
      ...changeLines(changes),
      [WRAP, dim(`What was there is kept in checkpoint ${rescue}. To get it back:`)],
      ['  ', toned('cyan', undoCommand(run, rescue))],
    ]),
  ];
}

export function retryText(retryInMs: number): string {
  return retryInMs === 0 ? 'retrying' : `retrying in ${formatDuration(Math.round(retryInMs))}`;
}

export function recheckText({ before, clean }: EventOf<'recheck-started'>): string {
  return `checking again${clean ? ' in a fresh worktree' : ''}${before === null ? '' : `, before ${before}`}`;
}
