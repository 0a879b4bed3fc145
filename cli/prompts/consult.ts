import type { Decision } from '../../runtime/operations/decide';
import { RunFollower } from '../../runtime/reading/follower';
import type { Request, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { decisionMove, type Move } from '../move';
import type { Choices } from '../resuming';
import { askApproval } from './approval';
import { askDoubt } from './doubt';
import { askPermission } from './permission';
import { askQuestion } from './question';

const POLL_MS = 300;

type Asker = (
  context: Context,
  run: RunSummary,
  request: Request,
  signal: AbortSignal,
) => Promise<Decision | null>;

const ASKERS: Record<Request['kind'], Asker> = {
  approval: askApproval,
  question: askQuestion,
  permission: askPermission,
  'in-doubt': askDoubt,
};

/** Puts a waiting run's first request to the user. Null if they leave it waiting. */
export async function consult(
  context: Context,
  run: RunSummary,
  choices: Choices,
  signal: AbortSignal,
  resume = true,
): Promise<Move | null> {
  const [request] = run.waiting;
  if (request === undefined) return null;
  const follower = new RunFollower(run.dir);
  const isOpen = (): boolean => follower.read().waiting.some(({ id }) => id === request.id);
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  signal.addEventListener('abort', abort);
  const timer = setInterval(() => isOpen() || abort(), POLL_MS).unref();
  const decision = await ASKERS[request.kind](context, run, request, controller.signal).finally(() => {
    clearInterval(timer);
    signal.removeEventListener('abort', abort);
  });
  context.out.print([[]]);

  if (!isOpen()) {
    context.out.print([['That request was settled from somewhere else.'], []]);
    return async () => follower.read();
  }
  return decision && decisionMove(run.dir, { ...decision, request: request.id }, choices, resume);
}
