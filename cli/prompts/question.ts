import type { Decision } from '../../runtime/operations/decide';
import type { Request, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { requestLines } from '../views/run';
import { choose } from './ask';
import { askFields } from './fields';

export async function askQuestion(
  context: Context,
  _run: RunSummary,
  request: Request,
  signal: AbortSignal,
): Promise<Decision | null> {
  const { fields = {} } = request;
  context.out.print(requestLines({ ...request, fields: {} }));
  if (Object.keys(fields).length === 0) {
    const labels = new Map(Object.entries({ continue: 'Continue', later: 'Leave it waiting' }));
    if ((await choose('Ready to go on?', labels, signal)) !== 'continue') return null;
  }
  const text = await askFields(fields, signal);
  return text && { kind: 'answer', text };
}
