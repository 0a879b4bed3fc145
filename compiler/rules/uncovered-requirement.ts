import type { Draft } from '../emit/draft';
import { listed } from '../reporting/wording';
import { child, scalars } from '../yaml/tree';

const MOST_LISTED = 40;

/** A criterion that no gate names can be left unbuilt while the run passes. */
export function uncoveredRequirement({ node, requirements, report }: Draft): void {
  const [at] = scalars(child(node, 'requirements'));
  // After an error, a ref that names the criterion may have been lost.
  if (!at || !requirements || report.failed) return;
  const ids = requirements.written.map(({ id }) => id).filter((id) => !requirements.named.has(id));
  if (ids.length === 0) return;
  const shown =
    ids.length > MOST_LISTED ? [...ids.slice(0, MOST_LISTED), `${ids.length - MOST_LISTED} more`] : ids;
  const [noun, pronoun] = ids.length === 1 ? ['criterion', 'it'] : ['criteria', 'them'];
  const message = `No gate names ${noun} ${listed(shown, 'and')} of ${requirements.files.length > 1 ? 'these files' : 'this file'}, so nothing proves ${pronoun}. Name ${pronoun} with "ref".`;
  report.add('uncovered-requirement', at, message);
}
