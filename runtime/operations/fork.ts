// Starts a new run from a point in another's history. The parent is only read.

import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, lstatSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { resolveFields } from '../../compiler/values/fields';
import { apply, initialState } from '../core/apply/run-events';
import type { Location } from '../core/event-fields';
import type { Event, EventOf, Recorded } from '../core/events';
import { artifactsFolder, attemptFolder } from '../core/render/attempt-folder';
import type { State } from '../core/state';
import { problem, storeError } from '../errors';
import { storedTrees } from '../git/checkpoints/diff';
import { Recorder } from '../owner/recorder';
import { planWorktree } from '../owner/repository/run-worktree';
import { asOwner } from '../owner/run-lock';
import { findWorkspace } from '../owner/workspace-lock';
import type { Observer } from '../progress';
import { Fold } from '../reading/fold';
import { checkStillThere } from '../reading/runs';
import { summarize } from '../reading/summarize';
import { secretsOf } from '../runner/secrets/env-files';
import { secretNames } from '../runner/secrets/secrets';
import { syncArtifacts } from '../store/artifacts';
import { localDisk } from '../store/disk';
import { Journal } from '../store/journal';
import { draftFolder, isView, storeOfRun } from '../store/layout';
import { holding, lockFilesShared, lockRemoval } from '../store/lock';
import { resolveLocation } from '../store/run-location';
import { inheritHeldBack } from '../store/shared/held-back';
import { readView } from '../store/shared/note';
import { isRawFile } from '../store/unmasked';
import type { RunSummary } from '../summary';
import { removeFolder } from '../system/remove-folder';
import { changeInputs, type Given, knownStage } from './arguments';
import { clearLeftoversIfUnowned } from './leftovers';
import { putFilesInPlace, rewindTo, type Target } from './rewind';
import { opener } from './sharing/opener';
import { withNewRun } from './starting/new-run';

export interface ForkOptions {
  id?: string;
  /** Inputs that differ from the parent's. */
  inputs?: Given;
  /** Outputs that differ from those of a finished stage, by its path. */
  outputs?: Record<string, Given>;
  observer?: Observer;
  /** Shares the fork. That of a shared run is shared without this. */
  remote?: string;
}

/** Leaves the new run paused, in a worktree of its own. */
export async function forkRun(dir: string, target: Target, options: ForkOptions = {}): Promise<RunSummary> {
  const store = storeOfRun(dir);
  try {
    // Neither the parent nor a checkpoint may go before the fork has its own record of them.
    const parent = await lockRemoval(dir, 'shared');
    if (!parent) throw problem('store-busy', { store });
    const fork = await holding(parent, async () => {
      checkStillThere(dir);
      return holding(await lockFilesShared(store), () => makeFork(dir, target, options));
    });
    const remote = options.remote ?? readView(dir)?.remote ?? fork.remote?.name;
    if (remote === undefined) return fork;
    return await asOwner(fork.dir, options.observer, async () => fork, opener(fork.dir, { remote }));
  } catch (error) {
    throw storeError(error, dir);
  }
}

async function makeFork(dir: string, target: Target, options: ForkOptions): Promise<RunSummary> {
  const inherited: Recorded[] = [];
  const { state: parent } = new Fold(dir, localDisk, (event) => inherited.push(event));
  const rewound = standingBefore(parent, target) ?? rewindTo(parent, target);
  await checkFiles(parent, rewound);
  if (!isView(dir)) await clearLeftoversIfUnowned(dir, parent);
  const { path, repository } = findWorkspace(resolveLocation(dir, parent.location).workspace);

  return withNewRun({ dir: storeOfRun(dir), home: null }, options.id, async (id, forkDir) => {
    const location = { ...parent.location, worktree: await planWorktree(id, path, repository) };
    const { state, events, add } = replayAs(forkDir, id, location, inherited);
    const inputs = changeInputs(parent, options.inputs);
    add({ type: 'run-forked', parent: parent.id, seed: randomUUID(), inputs });
    add(rewound);
    for (const [stage, given] of Object.entries(options.outputs ?? {})) add(setOutputs(state, stage, given));

    copyAttempts(parent, draftFolder(forkDir));
    inheritHeldBack(dir, draftFolder(forkDir));
    const recorder = new Recorder(state, Journal.create(localDisk, forkDir, events), Date.now, (event) => {
      // A new worktree held nothing that anyone would want back.
      if (event.type !== 'restored') options.observer?.(event);
    });
    try {
      await putFilesInPlace(recorder);
      return summarize(state, 'interrupted');
    } finally {
      recorder.close();
    }
  });
}

/** Where a paused run stands, if the target is a stage that it could start next. */
function standingBefore(state: State, target: Target): EventOf<'run-rewound'> | undefined {
  if (!('before' in target) || state.rest?.status !== 'paused') return undefined;
  const { progress, tip } = state;
  const { entry, unmet, list } = knownStage(state, target.before);
  const open = [progress.list, ...[...progress.running].map(({ attempt }) => attempt?.inside?.list)];
  if (entry !== null || unmet > 0 || !open.includes(list)) return undefined;
  return { type: 'run-rewound', to: tip.position, tree: progress.workspace.tree };
}

async function checkFiles({ id: run, dir }: State, { tree }: EventOf<'run-rewound'>): Promise<void> {
  if (!tree) throw problem('no-file-checkpoints', { run, lack: 'a fork would have no files to start from' });
  const stored = await storedTrees(storeOfRun(dir), [tree]).catch((error) =>
    Promise.reject(storeError(error, dir)),
  );
  if (!stored.has(tree)) throw problem('files-gone', { run });
}

/** The parent's events as the fork's own, each at the same position, so that they name the same things. */
export function replayAs(
  dir: string,
  id: string,
  location: Location,
  [first, ...rest]: Recorded[],
  now = Date.now,
): { state: State; events: Recorded[]; add(event: Event): void } {
  const start = { ...(first as EventOf<'run-started'>), id, location, time: now() };
  const state = initialState(dir, start);
  const events: Recorded[] = [start];
  const keep = (event: Recorded): void => {
    apply(state, event);
    events.push(event);
  };
  for (const event of rest) keep(event.type === 'workspace-replaced' ? { ...event, location } : event);
  return { state, events, add: (event) => keep({ ...event, time: now() }) };
}

function setOutputs(state: State, path: string, given: Given): Event {
  const { stage, status, stop } = knownStage(state, path);
  if (status === 'pending' || status === 'running' || stop) throw problem('not-finished', { stage: path });
  const named = { ...given.values, ...given.text };
  const declared = Object.entries(stage.outputs);
  const fields = declared.filter(([name]) => Object.hasOwn(named, name));
  // With a wrong name among them, the message must know of every output.
  const known = fields.length === Object.keys(named).length;
  const resolved = resolveFields(Object.fromEntries(known ? fields : declared), given, 'output');
  if (!resolved.ok) {
    const messages = resolved.messages.slice(
      0,
      known ? undefined : Object.keys(named).length - fields.length,
    );
    throw problem('invalid-values', { messages: messages.map((message) => `Stage ${path}: ${message}`) });
  }
  return {
    type: 'outputs-set',
    stage: path,
    outputs: secretsOf(state).seal(resolved.value),
  };
}

/** Logs and artifacts are copied, so that the fork outlives its parent and cannot write to it. */
function copyAttempts({ dir, plan, attempts }: State, draft: string): void {
  removeFolder(draft);
  const filter = (path: string): boolean => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats !== undefined && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
  };
  const hasSecrets = secretNames(plan).length > 0;
  for (const { stage, position } of attempts) {
    const [from, to] = [attemptFolder(dir, stage, position), attemptFolder(draft, stage, position)];
    if (!existsSync(from)) continue;
    // The parent may be at work, and have yet to mask these.
    const isRaw = (path: string): boolean =>
      hasSecrets && dirname(path) === from && isRawFile(basename(path));
    cpSync(from, to, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => !isRaw(path) && filter(path),
    });
    syncArtifacts(artifactsFolder(to));
  }
}
