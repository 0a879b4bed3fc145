import type { Decision } from '../../runtime/operations/decide';
import type { Request, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { requestLines } from '../views/run';
import { choose } from './ask';
import { askFields } from './fields';

export async function askDoubt(
  context: Context,
  _run: RunSummary,
  request: Request,
  signal: AbortSignal,
): Promise<Decision | null> {
  context.out.print(requestLines({ ...request, fields: {} }));
  // A stray Enter picks the first choice, which must be the harmless one.
  const labels = new Map(
    Object.entries({
      later: 'Leave it waiting',
      done: 'It happened: go on',
      redo: 'It did not happen: run it again',
    }),
  );
  const choice = await choose('What happened?', labels, signal);
  if (choice !== 'done') return choice === 'redo' ? { kind: 'redo' } : null;
  const text = await askFields(request.fields ?? {}, signal);
  return text && { kind: 'done', text };
}
