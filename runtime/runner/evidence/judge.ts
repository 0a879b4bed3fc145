// Evidence that an agent, with a fresh context and no right to edit, finds that a criterion holds.
import type { Json } from '../../../compiler/plan';
import type { Turn } from '../../core/actions';
import type { Finding } from '../../core/events';
import type { AgentListener, Judgement } from '../../owner/acts/world';
import { lastObject } from '../agent/reply-json';
import { takeTurn } from '../agent/turn';
import type { Site } from '../commands';

const LONGEST_REASON = 4000;

export async function askJudge(
  site: Site,
  turn: Turn,
  criteria: string[],
  signal: AbortSignal,
): Promise<Judgement> {
  let cost: number | undefined;
  const listener: AgentListener = {
    opened: async () => true,
    toolFinished: () => {},
    // Nobody is there to ask.
    permit: async (_tool, policy) => policy === 'allow',
    costReported: (total) => {
      cost = total;
    },
  };
  const result = await takeTurn(site, turn, { criterion: criteria[0] ?? null, listener }, signal);
  if (!result || 'lost' in result) return { cost };
  const find = (id: string): Omit<Finding, 'tree'> =>
    'failure' in result
      ? { verdict: 'error', message: result.failure.message, output: result.failure.output }
      : readVerdict(site.secrets.mask(result.reply), id);
  return { cost, findings: criteria.map((id) => [id, find(id)]) };
}

/** Anything but one clear verdict with a reason is an error. */
function readVerdict(reply: string, criterion: string): Omit<Finding, 'tree'> {
  const verdicts = lastObject(reply)?.verdicts;
  const entries: Record<string, Json | undefined>[] = Array.isArray(verdicts) ? verdicts.map(Object) : [];
  const [entry, second] = entries.filter(({ id }) => String(id) === criterion);
  const { pass, reason } = entry ?? {};
  if (!second && typeof pass === 'boolean' && typeof reason === 'string' && reason.trim() !== '') {
    return { verdict: pass ? 'passed' : 'failed', message: reason.trim().slice(0, LONGEST_REASON) };
  }
  const fault = entry ? 'a verdict on it that cannot be read' : 'no verdict on it';
  return {
    verdict: 'error',
    message: `The judge gave ${fault}. A resume asks again.`,
    output: reply.slice(-LONGEST_REASON),
  };
}
