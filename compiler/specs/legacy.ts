// A file as release 0.1.0 read it. A version 1 pipeline keeps that reading: a `ref` must not come to mean other
// criteria, and a stored run must still match its pipeline. What is read only now is listed as unread.
import type { Span } from '../files/source';
import { type SpecCriteria, withLines } from './criteria';
import type { SpecFile } from './reading';
import { readRequirements } from './requirements';
import { overlapTest } from './unread';

const ADVICE = 'A version 1 pipeline does not read it. Write "version: 2", and check the ids in each "ref".';

/** Undefined where that release found no criteria, so that no pipeline can rely on it. */
export function legacyCriteria(file: SpecFile, current: SpecCriteria): SpecCriteria | undefined {
  const criteria = readRequirements(file.text, { legacy: true });
  if (criteria.length === 0) return undefined;
  const isRead = overlapTest(criteria);
  const newer = current.criteria.map(({ start, end, text }) => ({ start, end, text, advice: ADVICE }));
  const unread = [...newer, ...current.unread].sort((a: Span, b: Span) => a.start - b.start);
  return {
    criteria: criteria.map((each) => ({ ...each, file: file.name })),
    unread: withLines(
      file,
      unread.filter((each) => !isRead(each)),
    ),
    problems: [],
    changes: [],
  };
}
