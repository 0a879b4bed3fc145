// How a command that changes a run opens it, when the run may be shared. A run that is not loads none of the rest.

import { type Opener, withRecorder } from '../../owner/run-lock';
import { isView } from '../../store/layout';
import { readView } from '../../store/shared/note';
import type { RunSummary } from '../../summary';
import type { Opening } from './take-up';

/** `found` is the folder in which the run was found, which may be its view. The opener takes its `ownFolder`. */
export function opener(found: string, options: Opening): Opener<RunSummary> {
  return async (dir, observer, body) => {
    const given = options.remote ?? readView(found)?.remote;
    const result =
      given ??
      (await withRecorder(dir, observer, async (recorder) => recorder.state.remote ?? body(recorder)));
    if (typeof result !== 'string') return result;
    const { openShared } = await import('./take-up');
    return openShared(dir, { ...options, remote: result, observer, fromView: isView(found) }, body);
  };
}
