// Which stage of a run each part of a pipeline's text stands for.
import type { Declaration, Draft } from '../../compiler/emit/draft';
import { memoizeWeakly } from '../../compiler/memoize';
import type { Pipeline } from '../pipeline';

/** For each draft, the path of the stage that uses its file. Null for the pipeline's own. */
export const callersOf: (pipeline: Pipeline) => Map<Draft, string | null> = memoizeWeakly(({ model }) => {
  const callers = new Map<Draft, string | null>();
  // Drafts come in the order in which their uses are met, depth first.
  function visit(caller: string | null): void {
    const draft = model.drafts[callers.size];
    if (!draft) return;
    callers.set(draft, caller);
    for (const { declaration } of draft.stages)
      if (declaration.used?.shaped && !declaration.inside) visit(pathOf(declaration, caller));
  }
  visit(null);
  return callers;
});

export function pathOf({ id, list: { owner } }: Declaration, caller: string | null): string {
  const outer = owner ? pathOf(owner, caller) : caller;
  return `${outer === null ? '' : `${outer}/`}${id?.text ?? ''}`;
}
