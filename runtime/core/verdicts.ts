// Which evidence comes first, and which verdicts outlast a second look at the gate.
import type { Criterion, Evidence } from '../../compiler/plan';
import type { Attempt, StageState } from './state';

/** Cheapest first. A tier runs whole, and only if the earlier ones passed. */
const tiers: Evidence['kind'][][] = [['expect'], ['run'], ['judge'], ['approve']];

export function inTiers(gate: Criterion[]): Criterion[][] {
  return tiers.map((kinds) => gate.filter(({ evidence }) => kinds.includes(evidence.kind)));
}

/** The criteria that a person decided. A machine's check is simply made again. */
export function decidedByPeople(node: StageState): string[] {
  return node.stage.gate.filter(({ evidence }) => evidence.kind === 'approve').map(({ id }) => id);
}

/** Those, and a judge's verdicts, which hold for as long as the files are the same. */
export function lastingVerdicts(node: StageState): string[] {
  const judged = node.stage.gate.filter(
    ({ id, evidence }) => evidence.kind === 'judge' && node.attempt?.verdicts.get(id)?.verdict !== 'error',
  );
  return [...decidedByPeople(node), ...judged.map(({ id }) => id)];
}

export function dropVerdicts(attempt: Attempt, keep: string[]): void {
  for (const id of attempt.verdicts.keys()) {
    if (!keep.includes(id)) attempt.verdicts.delete(id);
  }
}
