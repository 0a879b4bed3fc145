// Which Pawl can read an event. A record names the format that its events need, so an older Pawl refuses a
// run that has gained new events, even one that it began itself, and does not take it for damaged.

import { holdsSealedNumber } from '../../compiler/values/sealed-numbers';
import type { Coverage } from './event-fields';
import type { Event } from './events';

/** The newest format that this Pawl reads. */
export const JOURNAL_FORMAT = 2;

/** The format that brought in each event. */
export const EVENT_FORMATS: Record<Event['type'], number> = {
  'run-started': 1,
  'run-interrupted': 1,
  'run-resumed': 1,
  'plan-changed': 1,
  'secrets-checked': 1,
  'keys-fixed': 2,
  'until-set': 1,
  'jobs-set': 1,
  'branch-moved': 1,
  'clock-jumped': 2,
  'pause-requested': 1,
  'halt-requested': 1,
  'run-rested': 1,
  'run-rewound': 1,
  'run-forked': 1,
  'effects-inherited': 1,
  'workspace-replaced': 1,
  'run-shared': 2,
  'journal-repaired': 1,
  'stage-started': 1,
  'stage-finished': 1,
  'stage-reopened': 1,
  'place-taken': 1,
  'place-saved': 1,
  'group-entered': 1,
  'instances-listed': 1,
  'round-added': 1,
  'worktree-planned': 1,
  'worktree-opened': 1,
  'worktree-rescued': 2,
  'worker-awaited': 2,
  'worker-assigned': 2,
  'worker-lost': 2,
  'merge-planned': 1,
  'merge-failed': 1,
  'head-moved': 1,
  'git-used': 2,
  'branch-kept': 2,
  'result-reached': 2,
  'outputs-set': 1,
  'attempt-started': 1,
  'attempt-resumed': 1,
  'settings-chosen': 2,
  'attempt-failed': 1,
  'delay-elapsed': 1,
  'requirements-read': 1,
  'requirements-refused': 1,
  'failed-first': 1,
  'probe-finished': 1,
  'work-started': 1,
  'work-suspended': 1,
  'sources-changed': 2,
  'work-finished': 1,
  'step-started': 1,
  'checkpoint-taken': 1,
  'usage-reported': 1,
  'conversation-opened': 1,
  'conversation-lost': 1,
  'limit-reached': 2,
  'limit-waited': 2,
  'message-told': 2,
  'agent-stopped': 2,
  'redo-ordered': 2,
  'ticks-cleared': 2,
  'note-given': 2,
  'clock-stopped': 2,
  'permit-used': 1,
  'tests-listed': 2,
  'checks-compared': 2,
  'place-left': 2,
  'files-swapped': 2,
  'second-check-finished': 2,
  'checks-judged': 2,
  'checks-refused': 2,
  'gate-restarted': 1,
  'verdict-given': 1,
  'request-opened': 1,
  'request-decided': 1,
  'files-saved': 1,
  'edits-found': 2,
  'restore-started': 1,
  'restore-finished': 1,
  'restore-waived': 1,
  'workspace-saved': 2,
  'recheck-started': 2,
  'recheck-judged': 2,
  'recheck-finished': 2,
  'recheck-limited': 2,
  'recheck-waited': 2,
};

export function formatOf(events: Pick<Event, 'type'>[]): number {
  return events.reduce(
    (newest, event) => Math.max(newest, EVENT_FORMATS[event.type] ?? 1, formatOfFields(event)),
    1,
  );
}

/** A new field that an older Pawl must not overlook raises the format too. */
function formatOfFields(event: object): number {
  const { coverage } = event as { coverage?: Coverage | null };
  if (coverage?.include || coverage?.exclude) return 2;
  return holdsSealedNumber({ ...event, plan: null }) ||
    'identities' in event ||
    'leftOut' in event ||
    'localRules' in event ||
    'rechecks' in event ||
    'ticks' in event ||
    'tracking' in event ||
    'settled' in event ||
    'target' in event
    ? 2
    : 1;
}
