import type { Decision } from '../../runtime/operations/decide';
import type { Request, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { requestLines } from '../views/run';
import { choose, type } from './ask';

export async function askPermission(
  context: Context,
  _run: RunSummary,
  request: Request,
  signal: AbortSignal,
): Promise<Decision | null> {
  context.out.print(requestLines(request));
  // A stray Enter picks the first choice, which must be the harmless one.
  const labels = new Map(
    Object.entries({ later: 'Leave it waiting', approve: 'Allow it once', reject: 'Refuse' }),
  );
  const choice = await choose('May the agent do this?', labels, signal);
  if (choice !== 'reject') return choice === 'approve' ? { kind: 'approve' } : null;
  const comment = await type('What should it do instead?', () => null, signal);
  return comment === null ? null : { kind: 'reject', comment };
}
