// The `guard` of a stage or of `defaults`.

import type { Guard } from '../plan';
import { child, type Node, scalar, scalars } from '../yaml/tree';
import { judgeOf } from './agents';
import type { Site } from './draft';
import { emitLiteral } from './text';

const MODES: Guard['mode'][] = ['ask', 'judge', 'fail', 'warn', 'off'];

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
