// Records what agents and work have used.

import type { EventOf } from '../../core/events';
import type { Recorder } from '../recorder';

/** An owner that takes up a worker's act hears again all that the worker does not know to have arrived. */
export function recordUsage(recorder: Recorder, reported: Omit<EventOf<'usage-reported'>, 'type'>): void {
  const { usage, report } = reported;
  if (usage.cost === undefined && usage.tokens === undefined) return;
  if (report !== undefined && recorder.state.usageReports.has(report)) return;
  recorder.record({ type: 'usage-reported', ...reported });
}
