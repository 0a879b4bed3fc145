// Reads a judge's verdicts. Its reply may quote what it was shown, which the work wrote.
import type { Json, Values } from '../../../../compiler/plan';
import type { Finding } from '../../../core/event-fields';
import { objectsIn, type Written } from '../../agent/reply-json';

const LONGEST_REASON = 4000;

type Entry = Record<string, Json | undefined>;

/** Anything but one clear verdict with a reason is an error. `evidence` is all that the work could put before the judge. */
export function readReply(reply: string, evidence: string): (criterion: string) => Omit<Finding, 'tree'> {
  const error = (fault: string): Omit<Finding, 'tree'> => ({
    verdict: 'error',
    message: `The judge gave ${fault}. A resume asks again.`,
    output: reply.slice(-LONGEST_REASON),
  });
  const objects = objectsIn(reply);
  if (disagree(objects.map(({ value }) => value))) return () => error('verdicts that disagree');
  const isQuoted = quotedFrom(evidence);
  const own = objects.findLast((object) => !isQuoted(object))?.value;
  if (!own && objects.length > 0) return () => error('only a verdict that it quoted from the changes');

  return (criterion) => {
    const [entry, second] = entriesOf(own).filter(({ id }) => String(id) === criterion);
    const { pass, reason } = entry ?? {};
    if (!second && typeof pass === 'boolean' && typeof reason === 'string' && reason.trim() !== '')
      return { verdict: pass ? 'passed' : 'failed', message: reason.trim().slice(0, LONGEST_REASON) };
    return error(entry ? 'a verdict on it that cannot be read' : 'no verdict on it');
  };
}

function entriesOf(object: Values | undefined): Entry[] {
  return Array.isArray(object?.verdicts) ? object.verdicts.map(Object) : [];
}

/** Whether one criterion both passes and fails, however deep in the reply's objects. */
function disagree(objects: Values[]): boolean {
  const said = new Map<string, boolean>();
  const pending: unknown[] = [...objects];
  for (const value of pending) {
    if (typeof value !== 'object' || value === null) continue;
    const { id, pass } = value as Entry;
    if (typeof pass === 'boolean' && (typeof id === 'string' || typeof id === 'number')) {
      if (said.get(String(id)) === !pass) return true;
      said.set(String(id), pass);
    }
    for (const inner of Object.values(value)) pending.push(inner);
  }
  return false;
}

/** Whether an object passes something in the evidence's words: as a whole, or by its reason if it was rewritten. */
function quotedFrom(evidence: string): (object: Written) => boolean {
  const text = letters(evidence);
  const hasVerdict = text.includes('verdicts') && text.includes('passtrue');
  return ({ value, source }) =>
    entriesOf(value).some(
      ({ pass, reason }) =>
        pass === true &&
        (text.includes(letters(source)) ||
          (hasVerdict && text.includes(letters(JSON.stringify({ reason }))))),
    );
}

/** What is left of JSON whatever its layout, and the signs of the diff or the comment around it. */
function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}
