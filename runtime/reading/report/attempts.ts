// The timeline of a run. The state keeps only each stage's latest attempt, so this listens to the fold.

import { statSync } from 'node:fs';
import { momentsUpTo } from '../../core/apply/timeline';
import type { Recorded } from '../../core/events';
import { attemptFolder } from '../../core/render/attempt-folder';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { workingMs } from '../../core/working-time';
import { logFile } from '../../store/layout';
import type { StageSummary } from '../../summary';
import { readBytes } from '../../system/read-bytes';
import { iso } from '../summarize';
import type { ReportedAttempt } from './shape';

export interface TracedAttempt {
  attempt: ReportedAttempt;
  /** The positions of its first event, which names its folder, and of its latest. */
  position: number;
  latest: number;
  ended: boolean;
  /** Its stage's working time when it began. */
  workedBefore: number;
}

/** Any of these after an attempt's end means that a resume or a rewind has taken it up again. */
const REOPENING = ['attempt-resumed', 'work-started', 'gate-restarted', 'verdict-given', 'attempt-failed'];

export class AttemptTracer {
  private readonly all: TracedAttempt[] = [];
  private readonly byPosition = new Map<number, TracedAttempt>();
  private clock = 0;
  private runningSince: number | null = null;

  readonly hear = (event: Recorded, state: State): void => {
    if (event.type === 'clock-jumped' && this.runningSince !== null) this.runningSince += event.ms;
    this.clock += Math.max(0, state.updated - (this.runningSince ?? state.updated));
    this.runningSince = state.clock.since === null ? null : state.updated;
    const node = 'stage' in event ? state.progress.byPath.get(event.stage ?? '') : undefined;
    if (!node?.attempt) return;
    const { number, position } = node.attempt;
    let traced = this.byPosition.get(position);
    const passes = event.type === 'stage-finished' && event.status === 'passed';
    if (!traced || (traced.ended && (passes || REOPENING.includes(event.type)))) {
      traced = {
        attempt: this.begin(node.path, number, event.time, !!traced),
        position,
        latest: 0,
        ended: false,
        workedBefore: workingMs(state, node),
      };
      this.all.push(traced);
      this.byPosition.set(position, traced);
    }
    if (!traced.ended) this.note(traced, event, node, state);
  };

  /** `stages` say what has become of the attempts that have not ended. */
  finish(state: State, stages: StageSummary[]): TracedAttempt[] {
    const standing = new Set(momentsUpTo(state.tip).map(({ position }) => position));
    const byId = new Map(stages.map((stage) => [stage.id, stage]));
    for (const { attempt, position, latest, ended, workedBefore } of this.all) {
      const present = state.progress.byPath.get(attempt.stage)?.attempt?.position === position;
      attempt.undone = !standing.has(ended ? latest : position);
      const stage = byId.get(attempt.stage);
      if (ended || !present || !stage) continue;
      attempt.status = stage.status;
      attempt.workingMs = Math.max(0, stage.workingMs - workedBefore);
      if (attempt.status !== 'waiting') attempt.endMs = this.clock;
    }
    return this.all;
  }

  private begin(stage: string, number: number, time: number, reopened: boolean): ReportedAttempt {
    return {
      stage,
      number,
      reopened,
      status: 'interrupted',
      reason: null,
      started: iso(time),
      startMs: this.clock,
      endMs: this.clock,
      workingMs: 0,
      gateMs: null,
      undone: false,
      verdicts: [],
      logs: null,
    };
  }

  private note(traced: TracedAttempt, event: Recorded, node: StageState, state: State): void {
    const { attempt } = traced;
    traced.latest = state.length - 1;
    attempt.endMs = this.clock;
    attempt.workingMs = Math.max(0, workingMs(state, node) - traced.workedBefore);
    if (node.attempt?.work && !node.attempt.work.failure && node.stage.gate.length > 0)
      attempt.gateMs ??= this.clock;
    attempt.verdicts = [...(node.attempt?.verdicts ?? [])].map(([id, { verdict, message, by }]) => ({
      id,
      verdict,
      message: message ?? null,
      by: by ?? null,
    }));
    if (event.type !== 'attempt-failed' && event.type !== 'stage-finished') return;
    traced.ended = true;
    attempt.status = event.type === 'stage-finished' ? event.status : 'failed';
    attempt.reason = 'failure' in event ? event.failure.message : null;
  }
}

// The ends of attempts' logs. Secrets were masked when those were written.

const TAIL_BYTES = 4096;
const ROOM = 1024 * 1024;

/** Attempts that did not pass come first, and the latest of each kind, until the room is used up. */
export function addLogs(dir: string, traced: TracedAttempt[]): void {
  const passed = ({ attempt }: TracedAttempt): number => Number(attempt.status === 'passed');
  let room = ROOM;
  for (const { attempt, position } of traced.toReversed().sort((a, b) => passed(a) - passed(b))) {
    if (room <= 0) return;
    const folder = attemptFolder(dir, attempt.stage, position);
    attempt.logs = [null, ...attempt.verdicts.map(({ id }) => id)]
      .map((criterion) => ({ criterion, text: tailOf(logFile(folder, criterion)) }))
      .filter(({ text }) => text.trim() !== '');
    for (const { text } of attempt.logs) room -= text.length;
  }
}

function tailOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  // A command that printed nothing has no log.
  if (!stats) return '';
  const start = Math.max(0, stats.size - TAIL_BYTES);
  const text = readBytes(file, TAIL_BYTES, start).toString();
  return start === 0 ? text : `…\n${text.slice(text.trimEnd().indexOf('\n') + 1)}`;
}
