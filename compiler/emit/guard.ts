// The `guard` of a stage or of `defaults`.

import type { Guard } from '../plan';
import { child, type Node, scalar, scalars } from '../yaml/tree';
import { judgeOf } from './agents';
import type { Site } from './draft';
import { emitLiteral } from './text';

/** What each mode does, for the editor. */
export const GUARD_MODES: Record<Guard['mode'], string> = {
  ask: 'A pass that rests on changed checks waits for a person.',
  judge: 'A pass that rests on changed checks is put to the agent in `judge`.',
  fail: 'A pass that rests on changed checks fails the attempt, and the checks are put back.',
  warn: 'Nothing runs twice. Any change to existing checks gives the caution `checks-changed`.',
  off: "Changing the checks is the stage's job, so its changes are accepted.",
};

const MODES = Object.keys(GUARD_MODES) as Guard['mode'][];

/** Lays the holder's `guard` over the one that it inherits. */
export function emitGuard(holder: Node | undefined, outer: Guard, site: Site): Guard {
  const node = child(holder, 'guard');
  if (!node) return outer;
  const named = child(node, 'judge');
  const mode = writtenMode(node) ?? (named ? 'judge' : outer.mode);
  const judge = named ? judgeOf(named, site) : outer.judge;
  const paths = scalars(child(node, 'paths')).map((glob) => emitLiteral(glob, 'paths', site.report));
  return {
    mode,
    judge: mode === 'judge' ? judge : null,
    paths: [...new Set([...outer.paths, ...paths])],
    written: true,
  };
}

export function writtenMode(guard: Node | undefined): Guard['mode'] | undefined {
  const written = guard?.kind === 'scalar' ? guard : scalar(guard, 'mode');
  return MODES.find((mode) => mode === written?.text);
}
