// What the events before a stage's work do.

import { giveBack, holds } from '../directory-locks';
import { gateOf } from '../requirements';
import { attemptOf } from '../state';
import type { Handlers } from './handlers';

export const premiseHandlers = {
  'requirements-read'(node, { requirements }) {
    node.requirements = requirements;
  },

  'requirements-refused'(node, { message }) {
    attemptOf(node).unread = message;
  },

  'failed-first'(node, { criteria, after }, { progress }) {
    const checks = gateOf(node).filter(({ id }) => criteria.includes(id));
    node.failedFirst = [...node.failedFirst, ...new Set(checks.map(({ evidence }) => evidence))];
    progress.failedFirst.set(node.identity, node.failedFirst);
    if (holds(node)) node.place.tree = after;
    // What the check wrote is not the work's doing.
    Object.assign(attemptOf(node), { base: after, anchor: after, checked: after });
    giveBack(node);
  },
} satisfies Partial<Handlers>;
