// What an attempt does when an agent is at a rate limit, a usage limit or an outage: hand over, wait, or stop.

import type { Agent } from '../../compiler/plan';
import { agentsOf, withFallbacks } from '../../compiler/stage-walk';
import { formatDuration } from '../../compiler/values/duration';
import type { MetLimit } from './attempt-parts';
import { agentFor } from './chosen';
import type { Failure, Tree } from './event-fields';
import type { EventOf } from './events';
import { attemptOf } from './stage-queries';
import type { StageProofs, StageState } from './stage-state';

const FIRST_DELAY_MS = 2000;
const LONGEST_DELAY_MS = 10 * 60_000;

export type Course = { use: Agent } | { waitFor: Agent; limit: MetLimit } | { stop: Failure };

type Limits = ReadonlyMap<string, MetLimit>;
type Reached = Pick<EventOf<'limit-reached'>, 'agent' | 'message' | 'retryAt' | 'delayMs'>;

export function courseFor({ attempt }: StageState, first: Agent): Course {
  return courseUnder(attempt?.limits, first);
}

/** The first agent of the chain that is free, or else the one that will be soonest. */
export function courseUnder(limits: Limits | undefined, first: Agent): Course {
  const limited = [];
  for (const agent of withFallbacks(first)) {
    const limit = limits?.get(agent.name);
    if (!limit || limit.over) return { use: agent };
    limited.push({ waitFor: agent, limit });
  }
  const [soonest] = limited
    .filter(({ waitFor, limit }) => limit.waitedMs <= waitFor.waitMs)
    .sort((a, b) => a.limit.retryAt - b.limit.retryAt);
  if (soonest) return soonest;
  const messages = limited.map(({ limit }) => limit.message);
  const advice =
    first.waitMs === 0
      ? 'Resume once that has passed. To have the run wait by itself, set the agent\'s "wait".'
      : `That outlasts its "wait" of ${formatDuration(first.waitMs)}. Resume once it has passed.`;
  return { stop: { kind: 'error', message: [...messages, advice].join('\n'), limit: {} } };
}

export function limitReached(
  node: StageState,
  agent: string,
  failure: Pick<Failure, 'message' | 'limit'>,
  { now, tree }: { now: number; tree: Tree },
): EventOf<'limit-reached'> {
  const waitMs = agentsOf(node.stage).find(({ name }) => name === agent)?.waitMs ?? 0;
  const reached = nextTry(attemptOf(node).limits, { name: agent, waitMs }, failure, now);
  return { type: 'limit-reached', stage: node.path, ...reached, tree };
}

/** The agent is tried again at the time that it names, or else after a delay that doubles. */
export function nextTry(
  limits: Limits,
  { name: agent, waitMs }: Pick<Agent, 'name' | 'waitMs'>,
  { message, limit }: Pick<Failure, 'message' | 'limit'>,
  now: number,
): Reached {
  const { count = 0, waitedMs = 0 } = limits.get(agent) ?? {};
  const leftMs = waitMs - waitedMs;
  const growing = Math.min(FIRST_DELAY_MS * 2 ** count, LONGEST_DELAY_MS);
  // The last try comes when the time for waiting is up.
  const delayMs = leftMs >= FIRST_DELAY_MS / 2 ? Math.min(growing, leftMs) : growing;
  const retryAt = Math.max(limit?.until ?? 0, now + delayMs);
  return { agent, message, retryAt, delayMs: retryAt - now };
}

export function limitAfter(limits: Limits, { agent, message, retryAt, delayMs }: Reached): MetLimit {
  const { count = 0, waitedMs = 0 } = limits.get(agent) ?? {};
  return { message, retryAt, count: count + 1, waitedMs: waitedMs + delayMs, over: false };
}

/** The course of the agent whose turn it is, for a stage that has run into a limit. */
function presentCourse(node: StageState): Course | undefined {
  const { attempt, stage, status } = node;
  if (node.proofs?.rechecks.limits.size)
    return coursesOfRechecks(node, node.proofs).find((course) => 'waitFor' in course);
  if (!attempt || attempt.limits.size === 0 || attempt.ending || status !== 'running') return undefined;
  if (!attempt.work)
    return stage.work?.kind === 'prompt' ? courseFor(node, agentFor(node, stage.work)) : undefined;
  return coursesOfJudges(node).find((course) => 'waitFor' in course);
}

function coursesOfRechecks({ path }: StageState, { list, rechecks: { limits } }: StageProofs): Course[] {
  if (![...limits.values()].some(({ stage }) => stage === path)) return [];
  return list.flatMap(({ criterion: { evidence } }) =>
    evidence.kind === 'judge' ? courseUnder(limits, evidence.agent) : [],
  );
}

/** Whether a judge of the stage is at a limit that will not be waited out. */
export function hasLimitedJudge(node: StageState): boolean {
  return coursesOfJudges(node).some((course) => 'stop' in course);
}

function coursesOfJudges(node: StageState): Course[] {
  const { gate, guard } = node.stage;
  const judges = gate.flatMap(({ evidence }) => (evidence.kind === 'judge' ? evidence.agent : []));
  return [...judges, ...(guard.judge ? [guard.judge] : [])].map((judge) => courseFor(node, judge));
}

export function awaitedLimit(node: StageState): { waitFor: Agent; limit: MetLimit } | undefined {
  const course = presentCourse(node);
  return course && 'waitFor' in course ? course : undefined;
}

/** The agent that has the stage's work, or did it, if that is not its own. */
export function fallbackOf(node: StageState): string | null {
  const { work } = node.stage;
  const agent = node.attempt?.limits.size ? presentAgent(node) : undefined;
  return agent && work?.kind === 'prompt' && agent.name !== agentFor(node, work).name ? agent.name : null;
}

/** The agent that the stage's work goes to. */
export function presentAgent(node: StageState): Agent | undefined {
  const { work } = node.stage;
  const course = work?.kind === 'prompt' ? courseFor(node, agentFor(node, work)) : undefined;
  return course && 'use' in course ? course.use : undefined;
}
