// The symbol and the colour of each status and verdict.

import type { RunStatus, StageStatus, Verdict } from '../../runtime/summary';
import { type Span, type Tone, toned } from '../terminal/line';

type State = RunStatus | StageStatus | Verdict | 'damaged' | 'qualified';

const MARKS: Record<State, [symbol: string, tone: Tone]> = {
  passed: ['✓', 'green'],
  // A pass with cautions or failed stages.
  qualified: ['!', 'yellow'],
  failed: ['✗', 'red'],
  error: ['!', 'red'],
  damaged: ['!', 'red'],
  running: ['▸', 'cyan'],
  waiting: ['?', 'yellow'],
  paused: ['‖', 'yellow'],
  cancelled: ['■', 'yellow'],
  interrupted: ['■', 'yellow'],
  pending: ['·', 'dim'],
  skipped: ['–', 'dim'],
};

export function mark(state: State): Span {
  const [symbol, tone] = MARKS[state];
  return toned(tone, symbol);
}

export function word(state: State): Span {
  return toned(MARKS[state][1], state);
}
