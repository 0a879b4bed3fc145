// Names an act by the journal event that led to it, so that a later owner comes to the same name.

import { hash } from 'node:crypto';
import type { Event } from '../../core/events';
import type { Moment, State } from '../../core/state';
import type { WorkerAct } from '../../runner/temporal/protocol';

/** One of these comes between any two acts of a stage that are alike. None comes during an act, or from its taking up. */
const BETWEEN_ACTS = new Set<Event['type']>([
  'worktree-planned',
  'attempt-started',
  'attempt-resumed',
  'stage-reopened',
  'requirements-read',
  'failed-first',
  'tests-listed',
  'work-started',
  'work-finished',
  'limit-reached',
  'limit-waited',
  'gate-restarted',
  'verdict-given',
  'second-check-finished',
  'checks-judged',
]);

export function activityName({ tip }: State, act: WorkerAct, tree: string): string {
  const leadsToIt = ({ event }: Moment): boolean =>
    event.type === 'plan-changed' ||
    ('stage' in event && event.stage === act.stage && BETWEEN_ACTS.has(event.type));
  let moment = tip;
  while (moment.parent && !leadsToIt(moment)) moment = moment.parent;
  // Work is one act however far it has come. The guard makes several checks with no event between them.
  const which = 'criteria' in act ? [act.criteria.map(({ id }) => id), act.job.heading, tree] : [];
  // An owner that takes over from an older push uses positions again, but at other times.
  return `${moment.position}-${act.type}-${hash('sha256', JSON.stringify([moment.event.time, act.stage, which])).slice(0, 12)}`;
}
