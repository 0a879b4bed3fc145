// What a graph leaves out, so that a large run stays readable and quick to lay out.
import type { StageStatus } from '../summary';

const MOST = { list: 60, instances: 12, frames: 3 };
const QUIET: StageStatus[] = ['passed', 'skipped', 'pending'];

/** Stages that need attention are kept. Of a list, so are their neighbours. */
export function chooseShown<S extends { status: StageStatus }>(
  members: S[],
  kind: keyof typeof MOST,
): { shown: S[]; hidden: S[] } {
  if (members.length <= MOST[kind]) return { shown: members, hidden: [] };
  const room = MOST[kind] - 1;
  const notable = members.filter(({ status }) => !QUIET.includes(status));
  const focus = notable[0] ? members.indexOf(notable[0]) : 0;
  const start = Math.max(0, Math.min(focus - Math.floor(room / 2), members.length - room));
  const failed = notable.filter(({ status }) => status === 'failed');
  const kept = new Set<S>();
  for (const member of [...failed, ...notable, ...members.slice(kind === 'list' ? start : 0)]) {
    if (kept.size < room) kept.add(member);
  }
  return {
    shown: members.filter((each) => kept.has(each)),
    hidden: members.filter((each) => !kept.has(each)),
  };
}

/** The needs among these stages, as pairs of indexes, less those that other needs imply. */
export function directNeeds(stages: { id: string; needs: string[] }[]): [from: number, to: number][] {
  const indexes = new Map(stages.map(({ id }, index) => [id, index]));
  const needs = stages.map((stage) => stage.needs.flatMap((id) => indexes.get(id) ?? []));
  return needs.flatMap((own, to) => {
    const implied = new Set(own.flatMap((need) => needs[need] ?? []));
    // A set's iterator also visits what is added on the way.
    for (const need of implied) for (const further of needs[need] ?? []) implied.add(further);
    return own.filter((need) => !implied.has(need)).map((from): [number, number] => [from, to]);
  });
}
