// Stands between a run's owner and the program that watches it, so that the program cannot harm the run.

import type { RunOptions } from '../runtime/owner/drive-run';
import type { RunSummary } from '../runtime/summary';
import type { DriveOptions } from './options';

export async function watched(
  { onEvent, signal, until, jobs }: DriveOptions,
  move: (options: RunOptions) => Promise<RunSummary>,
): Promise<RunSummary> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const thrown: unknown[] = [];
  const observer: RunOptions['observer'] = (event) => {
    try {
      // An event shares its values with the run's state.
      if (thrown.length === 0) onEvent?.(structuredClone(event));
    } catch (error) {
      thrown.push(error);
      cancel();
    }
  };
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    const summary = await move({ observer, signal: controller.signal, until, jobs });
    if (thrown.length > 0) throw thrown[0];
    return summary;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}
