// Decisions that are made in another clone. Each waits in a ref of its own, for the run's owner or its next one.

import { hash } from 'node:crypto';
import { openRequests, type State } from '../../core/state';
import { PawlError, problem } from '../../errors';
import { demand, oneOf, optional, ruleOf, text, variants } from '../../errors/argument-rules';
import { makeCommit } from '../../git/remote/make-commit';
import type { Patience } from '../../git/remote/network-git';
import { isRemoteFailure, type Refs, type Remote } from '../../git/remote/remote';
import { secretsOf } from '../../runner/secrets/env-files';
import { decisionRefs } from '../../store/shared/format';
import { readJsonLines } from '../../store/shared/reader';
import type { Decision } from '../person-decisions';

const FILE = 'decision.json';

export type SentDecision = Decision & { request: string; by: string };

export interface Refused {
  ref: string;
  commit: string;
  why: string;
  /** Set if the run has recorded another ruling. Its sender may have been told that it counts, so it is not just dropped. */
  conflict?: PawlError;
}

const TEXTS = ruleOf(
  'texts by their names',
  (value) => value instanceof Object && Object.values(value).every((each) => typeof each === 'string'),
);
const ABOUT = {
  request: text,
  by: text,
  stage: optional(text),
  via: optional(oneOf('terminal', 'editor', 'script', 'library')),
};
const SENT = variants('kind', {
  approve: { ...ABOUT, comment: optional(text) },
  reject: { ...ABOUT, comment: text },
  answer: { ...ABOUT, text: TEXTS },
  done: { ...ABOUT, text: optional(TEXTS) },
  redo: ABOUT,
});

/** The seed keeps a decision from a later run with the same id. */
export function refOf({ id, seed }: State, request: string): string {
  return decisionRefs(id) + hash('sha256', `${seed} ${request}`).slice(0, 16);
}

/** Whether any of the refs decides a request that is open. */
export function awaitsAny(state: State, refs: Refs): boolean {
  return openRequests(state).some(({ id }) => refs.has(refOf(state, id)));
}

/** Only the first decision on a request is `pushed`. */
export async function sendDecision(
  remote: Remote,
  state: State,
  decision: SentDecision,
): Promise<'pushed' | 'lost'> {
  const commit = await makeCommit(remote.objects, null, [
    { path: FILE, bytes: Buffer.from(JSON.stringify(decision)) },
  ]);
  return remote.push(refOf(state, decision.request), commit, null);
}

/** Hands `take` each decision that the run lacks. Gives those that were refused, with why. */
export async function takeDecisions(
  remote: Remote,
  state: State,
  refs: Refs,
  take: (decision: SentDecision) => unknown,
): Promise<Refused[]> {
  const refused: Refused[] = [];
  for (const [ref, commit] of refs) {
    if (!ref.startsWith(decisionRefs(state.id))) continue;
    const [sent] = (await readJsonLines(remote, commit, FILE)) ?? [];
    let whose = 'A decision';
    try {
      demand(SENT, sent, 'decision');
      const decision = sent as SentDecision;
      whose = `The decision of ${decision.by}`;
      const conflict = conflictWith(state, decision, remote.name);
      if (ref !== refOf(state, decision.request))
        refused.push({ ref, commit, why: `${whose} is for another run.` });
      else if (conflict)
        refused.push({ ref, commit, why: `${whose} in ${remote.name} was not taken.`, conflict });
      else if (!isRecorded(state, decision)) await take(decision);
    } catch (error) {
      if (!(error instanceof PawlError) || error.kind !== 'refused') throw error;
      refused.push({ ref, commit, why: `${whose} in ${remote.name} was not taken. ${error.message}` });
    }
  }
  return refused;
}

/** Two approvals agree, and so do two rejections. */
function conflictWith(state: State, sent: SentDecision, remote: string): PawlError | undefined {
  const recorded = state.decided.get(sent.request);
  if (!recorded || isRecorded(state, sent)) return undefined;
  if (recorded.ruling.kind === sent.kind && sent.kind !== 'answer') return undefined;
  const comment = 'comment' in sent && sent.comment ? `: ${JSON.stringify(sent.comment)}` : '';
  return problem('conflicting-decisions', {
    run: state.id,
    stage: recorded.stage,
    recorded: `${recorded.ruling.kind}, by ${recorded.by}`,
    sent: `${sent.kind}, by ${sent.by}${secretsOf(state).mask(comment)}`,
    remote,
  });
}

/** Call it after a push, from which on every clone sees what the run has recorded. */
export async function findConflict(
  remote: Remote,
  state: State,
  patience: Patience,
): Promise<PawlError | undefined> {
  if (state.decided.size === 0) return undefined;
  const refs = await remote.fetch([`${decisionRefs(state.id)}*`], [], patience);
  return (await takeDecisions(remote, state, refs, () => {})).find(({ conflict }) => conflict)?.conflict;
}

export function isRecorded({ decided }: State, { request, by, kind }: SentDecision): boolean {
  const recorded = decided.get(request);
  return recorded?.by === by && recorded.ruling.kind === kind;
}

/** Makes way for another decision on those requests. One that stays is only refused again. */
export async function withdraw(
  remote: Remote,
  refused: { ref: string; commit: string }[],
  patience: Patience,
): Promise<void> {
  await remote.remove(new Map(refused.map(({ ref, commit }) => [ref, commit])), patience).catch((error) => {
    if (!isRemoteFailure(error)) throw error;
  });
}
