// Evidence that an agent, with a fresh context and no right to edit, finds that a criterion holds.

import type { Json } from '../../../compiler/plan';
import { listSome } from '../../../compiler/reporting/wording';
import type { ActOf } from '../../core/actions';
import type { Coverage, Finding, Span } from '../../core/events';
import { judgeMessage } from '../../core/render/agent-messages';
import type { Checkpoints } from '../../git/checkpoints';
import { onlyIncluded } from '../../git/covered-files';
import { briefNames, ignoredIn } from '../../git/newly-ignored';
import { storeOfRun } from '../../store/layout';
import { lastObject } from '../agent/reply-json';
import { takeTurn } from '../agent/turn';
import type { Commands } from '../commands';
import type { ActStart, AgentListener, Done, Judgement } from '../runner';

const LONGEST_REASON = 4000;

/** A judge can read the files themselves, so a longer diff is cut. */
const LONGEST_PATCH = 200_000;

export async function askJudge(
  commands: Commands,
  files: Checkpoints | null,
  { job, agent, criteria, from, to, context, coverage }: ActOf<'judge'>,
  { tree, signal }: ActStart,
): Promise<Done<Judgement>> {
  const { patch, ignored } =
    files && coverage && from && to
      ? await changesToShow(commands, files, coverage, { from, to })
      : { patch: null, ignored: [] };
  const shown =
    patch && patch.length > LONGEST_PATCH
      ? `${patch.slice(0, LONGEST_PATCH)}\n[The diff is cut here.]`
      : patch;
  const turn = {
    job,
    agent,
    message: judgeMessage(criteria, shown, briefNames(ignored), context),
    conversation: null,
  };
  let cost: number | undefined;
  const listener: AgentListener = {
    opened: async () => true,
    toolFinished: () => {},
    // Nobody is there to ask.
    permit: async ({ kind }) => agent.permissions[kind] === 'allow',
    costReported: (total) => {
      cost = total;
    },
  };
  const result = await takeTurn(commands, turn, { criterion: criteria[0]?.id ?? null, listener }, signal);
  if (!result || 'lost' in result) return { result: { cost }, tree };
  const after = (await files?.snapshot()) ?? null;
  const changed = files && tree && after ? (await files.changes(tree, after)).map(({ path }) => path) : [];
  const find = (id: string): Omit<Finding, 'tree'> => {
    if (changed.length > 0)
      return {
        verdict: 'error',
        message: `The judge changed files, which were put back: ${listSome(changed)}.`,
      };
    return 'failure' in result
      ? { verdict: 'error', message: result.failure.message, output: result.failure.output }
      : readVerdict(commands.secrets.mask(result.reply), id);
  };
  return { result: { cost, findings: criteria.map(({ id }) => [id, find(id)]) }, tree: after };
}

/** An ignored file may hold a secret, so it is only named. */
async function changesToShow(
  { shared, directory }: Commands,
  files: Checkpoints,
  coverage: Coverage,
  { from, to }: Span,
): Promise<{ patch: string; ignored: string[] }> {
  const changed = (await files.changes(from, to)).map(({ path }) => path);
  const ignored = new Set([
    ...(await ignoredIn(storeOfRun(shared.runDir), directory, to, changed)),
    ...(await onlyIncluded(coverage, changed)),
  ]);
  const shown = ignored.size > 0 ? await files.withPathsFrom(to, from, (path) => ignored.has(path)) : to;
  return { patch: await files.patch(from, shown), ignored: [...ignored] };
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
