// One check, which is a file or a part of one, and the version of it that each tree gets.

import type { History, Moment } from './history';
import type { CheckKind } from './table';

/** Its versions are equal strings if nothing that matters differs. */
export interface Check extends History<string> {
  path: string;
  /** Undefined for a whole file. */
  part?: string;
  kind: CheckKind;
  /** Its versions are sets of lines, and more lines are no change. */
  mayGrow?: boolean;
  /** A new test that can change what the other tests do, and so goes as new configuration does. */
  reachesOut?: boolean;
}

export function isForTests({ kind }: Check): boolean {
  return kind === 'test' || kind === 'fixture';
}

/** The moment whose version counts as accepted. A test that an earlier stage added does, as that left it. */
export function acceptedMoment(check: Check): Moment {
  return check.accepted === undefined && isForTests(check) && !check.reachesOut ? 'found' : 'accepted';
}

export function isChanged(check: Check): boolean {
  const accepted = check[acceptedMoment(check)];
  if (accepted === check.present) return false;
  if (check.mayGrow && accepted?.split('\n').every((line) => check.present?.split('\n').includes(line)))
    return false;
  if (check.reachesOut) return true;
  return accepted !== undefined || check.kind === 'configuration' || check.kind === 'instructions';
}

export function isNewTest(check: Check): boolean {
  return isForTests(check) && check.accepted === undefined && (check.found ?? check.present) !== undefined;
}

/** A test may also be written into a file that has others. */
export function isWrittenByStage({ kind, part, found, present }: Check): boolean {
  if (present === undefined || present === found) return false;
  return kind === 'test' || (kind === 'fixture' && !part && found === undefined);
}

/** Says from which moment a tree takes each check. */
export type Choice = (check: Check) => Moment;

export const putBack: Choice = (check) =>
  check.kind !== 'instructions' && isChanged(check) ? acceptedMoment(check) : 'present';

export const forJudge: Choice = (check) => (check.kind === 'instructions' ? 'accepted' : 'present');

/** A new script stays, since the gate could not start without it. */
export function asAt(moment: Moment): Choice {
  return (check) =>
    check.kind === 'instructions' || (check.kind === 'script' && check[moment] === undefined)
      ? 'present'
      : moment;
}
