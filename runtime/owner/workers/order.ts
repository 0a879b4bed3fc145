// What a worker is sent with an act: how to make its worktree, and the trees and artifacts that it lacks.

import { join, sep } from 'node:path';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import { EMPTY_TREE } from '../../git/plumbing/trees';
import { secretsOf } from '../../runner/secrets/env-files';
import { secretNames } from '../../runner/secrets/secrets';
import { attemptPath, filesAt, findSecret, readablePaths, saveFiles } from '../../runner/temporal/folders';
import { attemptsToken, withReplaced } from '../../runner/temporal/parcels';
import { jobOf, type Order, type WorkerAct } from '../../runner/temporal/protocol';
import { prepareHook } from '../hooks';
import type { Recorder } from '../recorder';
import type { SentTrees } from './sent-trees';
import type { WorkRefs } from './work-refs';

interface Sender {
  recorder: Recorder;
  refs: WorkRefs;
  inRepository: boolean;
}

/** `has` are the trees and folders that the worker needs not be sent. */
export async function makeOrder(
  sender: Sender,
  has: Set<string>,
  given: WorkerAct | null,
  { trees, tree: own, keep }: Pick<Order, 'tree' | 'keep'> & { trees: SentTrees },
  signal: AbortSignal,
): Promise<Omit<Order, 'logSizes'>> {
  const { recorder, refs, inRepository } = sender;
  const { state } = recorder;
  const { plan, mark, coverage } = state;
  if (!coverage) throw new Error('A worktree needs file checkpoints');
  const setUp = prepareHook(state, 'setup');
  if (setUp && !setUp.ok) throw problem('cannot-send', { cause: setUp.message });
  const { start, from } = await trees.first(signal);
  const tree = own && (await trees.toWorkIn(own, signal));
  const act = given && (await withSentTrees(given, trees, signal));
  const read = act?.type === 'judge' ? [act.from, act.to] : act?.type === 'check' ? [act.since] : [];
  await refs.share(
    [start, from, ...read, tree].flatMap((each) => (each && !has.has(each) ? each : [])),
    signal,
  );
  const secrets = { mark, secrets: secretNames(plan), setUpSecrets: plan.secrets };
  return {
    worktree: {
      ...secrets,
      coverage: await trees.coverageThere(coverage),
      start,
      inRepository,
      from,
      setUp: setUp?.value ?? null,
    },
    act: withoutOwnPaths(state, act),
    tree,
    keep,
    folders: await saveFolders(
      sender,
      foldersNamedBy(state, act).filter((each) => !has.has(each)),
    ),
  };
}

async function withSentTrees(act: WorkerAct, trees: SentTrees, signal: AbortSignal): Promise<WorkerAct> {
  if (act.type === 'check' && act.since)
    return { ...act, since: await trees.toCompareWith(act.since, signal) };
  if (act.type !== 'judge') return act;
  const from = act.from && (await trees.toCompareWith(act.from, signal));
  return { ...act, from, to: act.to && (await trees.toWorkIn(act.to, signal)) };
}

export function withoutOwnPaths<T>({ dir, formerDirs, mark }: State, value: T): T {
  return withReplaced(
    value,
    [dir, ...formerDirs].map((each) => join(each, 'attempts')),
    attemptsToken(mark),
  );
}

export function withOwnPaths<T>({ dir, mark }: State, value: T): T {
  return withReplaced(value, [attemptsToken(mark)], join(dir, 'attempts'));
}

/** The attempt's own folder, and those that the act names, as `stages.ID.artifacts` does. */
export function foldersNamedBy(state: State, act: WorkerAct | null): string[] {
  const job = jobOf(act);
  const named = JSON.stringify(withoutOwnPaths(state, act))
    .split(JSON.stringify(attemptsToken(state.mark) + sep).slice(1, -1))
    .slice(1)
    .flatMap((rest) => /^\d+-[\w-]*/.exec(rest)?.map((name) => `attempts/${name}`) ?? []);
  return [...new Set([...(job ? [attemptPath(job)] : []), ...named])];
}

async function saveFolders({ recorder, refs }: Sender, folders: string[]): Promise<string | null> {
  const { state } = recorder;
  const { objects } = refs.remote;
  const { files, leftOut } = filesAt(state.dir, folders.flatMap(readablePaths));
  for (const path of leftOut)
    recorder.noticeOnce('warning', `${join(state.dir, path)} cannot travel to a worker.`);
  const tree = await saveFiles(objects, state.dir, files);
  const cause = await findSecret(objects, secretsOf(state), EMPTY_TREE, tree);
  if (cause) throw problem('cannot-send', { cause });
  return tree;
}
