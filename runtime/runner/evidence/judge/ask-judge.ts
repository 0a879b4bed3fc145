// Evidence that an agent, with a fresh context and no right to edit, finds that a criterion holds.

import { listSome } from '../../../../compiler/reporting/wording';
import type { ActOf } from '../../../core/actions';
import type { Coverage, Finding, Span } from '../../../core/event-fields';
import { judgeMessage } from '../../../core/render/agent-messages';
import type { Checkpoints } from '../../../git/checkpoints/checkpoints';
import { patchAsText } from '../../../git/checkpoints/diff';
import { onlyIncluded } from '../../../git/coverage/covered-files';
import { briefNames, ignoredIn } from '../../../git/coverage/newly-ignored';
import { storeOfRun } from '../../../store/layout';
import { profileOf } from '../../agent/profiles';
import { takeTurn } from '../../agent/turn';
import type { Commands } from '../../commands';
import type { ActStart, AgentListener, Done, Judgement } from '../../runner';
import { readReply } from './reply';
import { hasBinaryFile, SOURCE_GLOBS, showDiff } from './shown-diff';

interface Changes {
  /** As the judge is shown it, and whole. */
  shown: string | null;
  whole: string;
  cut: string[];
  ignored: string[];
}

export async function askJudge(
  commands: Commands,
  files: Checkpoints | null,
  { job, agent: settings, criteria, from, to, context, coverage }: ActOf<'judge'>,
  { tree, signal }: ActStart,
): Promise<Done<Judgement>> {
  const { shown, whole, cut, ignored } =
    files && coverage && from && to
      ? await changesToShow(commands, files, coverage, { from, to })
      : { shown: null, whole: '', cut: [], ignored: [] };
  const agent = {
    ...settings,
    permissions: { ...settings.permissions, ...profileOf(settings).judgePermissions },
  };
  const turn = {
    job,
    agent,
    message: judgeMessage(criteria, shown, briefNames(ignored), context),
    conversation: null,
  };
  let cost: number | undefined;
  let tokens: number | undefined;
  const listener: AgentListener = {
    opened: async () => true,
    toolFinished: () => {},
    // Nobody is there to ask.
    permit: async ({ kind }) => agent.permissions[kind] === 'allow',
    costReported: (total) => {
      cost = total;
    },
    tokensReported: (count) => {
      tokens = (tokens ?? 0) + count;
    },
  };
  const result = await takeTurn(commands, turn, { criterion: criteria[0]?.id ?? null, listener }, signal);
  if (!result || 'lost' in result) return { result: { cost, tokens }, tree };
  const after = (await files?.snapshot()) ?? null;
  const changed = files && tree && after ? (await files.changes(tree, after)).map(({ path }) => path) : [];
  const { secrets } = commands;
  const read = readReply(
    secrets.mask('reply' in result ? result.reply : ''),
    secrets.mask([whole, context, ...ignored].join('\n')),
  );
  const find = (id: string): Omit<Finding, 'tree'> => {
    if (changed.length > 0)
      return {
        verdict: 'error',
        message: `The judge changed files, which were put back: ${listSome(changed)}.`,
      };
    if ('failure' in result)
      return { verdict: 'error', message: result.failure.message, output: result.failure.output };
    const finding = read(id);
    if (finding.verdict !== 'passed' || cut.length === 0) return finding;
    const message = secrets.mask(
      `The diff was too long, so the judge was not shown all of ${listSome(cut)}.`,
    );
    return { ...finding, cautions: [{ kind: 'diff-cut', message }] };
  };
  const limit = 'failure' in result && changed.length === 0 ? result.failure.limit : undefined;
  return { result: { cost, tokens, limit, findings: criteria.map(({ id }) => [id, find(id)]) }, tree: after };
}

/** An ignored file may hold a secret, so it is only named. */
async function changesToShow(
  { shared, directory }: Commands,
  files: Checkpoints,
  coverage: Coverage,
  { from, to }: Span,
): Promise<Changes> {
  const store = storeOfRun(shared.runDir);
  const changes = await files.changes(from, to);
  const changed = changes.map(({ path }) => path);
  const ignored = new Set([
    ...(await ignoredIn(store, directory, to, changed)),
    ...(await onlyIncluded(coverage, changed)),
  ]);
  const visible = ignored.size > 0 ? await files.withPathsFrom(to, from, (path) => ignored.has(path)) : to;
  const patch = await files.patch(from, visible);
  const source = hasBinaryFile(patch) ? await patchAsText(store, { from, to: visible }, SOURCE_GLOBS) : '';
  const { text, cut } = showDiff(
    changes.filter(({ path }) => !ignored.has(path)),
    patch,
    source,
  );
  return { shown: text, whole: patch + source, cut, ignored: [...ignored] };
}
