// Which of a person's edits have reached which directory. An edit says nothing about the tests of any other.

import { ancestorsOf, parentOf, worktreeOf } from './stage-queries';
import type { StageState } from './stage-state';

export interface KnownEdits {
  /** How often an edit has reached a directory. */
  arrivals: number;
  /** By `directoryName`, and then by the edit's first arrival: its paths, and when it arrived there. */
  byDirectory: Map<string, Map<number, { paths: string[]; arrival: number }>>;
}

/** With no stage, the edit is in the workspace. */
export function noteEdit(edits: KnownEdits, node: StageState | null, paths: string[]): void {
  if (paths.length > 0) arrive(edits, directoryName(node), edits.arrivals, paths);
}

/** An isolated stage's worktree is made from the files around it, or merged into them. */
export function carryEdits(edits: KnownEdits, node: StageState, way: 'in' | 'out'): void {
  const [own, outer] = [directoryName(node), directoryName(parentOf(node))];
  const [from, to] = way === 'in' ? [outer, own] : [own, outer];
  for (const [edit, { paths }] of edits.byDirectory.get(from) ?? []) arrive(edits, to, edit, paths);
}

/** The paths of the edits that reached the stage's directory after that many arrivals. */
export function editedSince(edits: KnownEdits, node: StageState, arrivals: number): string[] {
  const here = [...(edits.byDirectory.get(directoryName(node))?.values() ?? [])];
  return here.flatMap(({ paths, arrival }) => (arrival >= arrivals ? paths : []));
}

function arrive(edits: KnownEdits, directory: string, edit: number, paths: string[]): void {
  const here = edits.byDirectory.get(directory) ?? new Map();
  if (!here.has(edit)) here.set(edit, { paths, arrival: edits.arrivals++ });
  edits.byDirectory.set(directory, here);
}

/** The identity of the isolated stage in whose worktree the stage works. Empty for the workspace. */
function directoryName(node: StageState | null): string {
  return (node && [node, ...ancestorsOf(node)].find(worktreeOf)?.identity) ?? '';
}
