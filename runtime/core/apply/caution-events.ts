// What verdicts and agents' work leave behind for the cautions `flaky` and `no-change`.

import { hash } from 'node:crypto';
import { deciderOf } from '../../../compiler/kinds';
import type { Plan } from '../../../compiler/plan';
import { writtenPath } from '../../summary';
import type { EventOf, StageEvent } from '../events';
import { gateOf } from '../requirements';
import { ancestorsOf, attemptOf, outputsOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { Progress } from '../state';

const FLAKY = 'It passed, but had failed earlier on the same files.';

/** Called after the event has moved its stage. */
export function noteCautions(progress: Progress, node: StageState, event: StageEvent, plan: Plan): void {
  if (event.type === 'verdict-given') noteVerdict(progress, node, event);
  if (event.type === 'work-finished' && node.stage.work?.kind === 'prompt')
    noteAgentWork(progress, node, event, plan);
}

/** Names a stage across its groups' attempts and a `repeat`'s rounds. Instances of a `for-each` differ. */
export function historyKey(node: StageState): string {
  const instances = [node, ...ancestorsOf(node)].filter(({ instance }) => instance?.item !== undefined);
  return JSON.stringify([writtenPath(node.path), ...instances.map(({ key }) => key)]);
}

function noteVerdict(
  { failedOn }: Progress,
  node: StageState,
  { criterion: id, verdict, tree, after, cautions = [] }: EventOf<'verdict-given'>,
): void {
  const { work, verdicts } = attemptOf(node);
  const retried = cautions.some(({ kind }) => kind === 'flaky');
  const failed = verdict === 'failed' || retried;
  // A verdict from before the work is that of `fails-first`.
  if (!work || !tree || verdict === 'error' || (!failed && failedOn.size === 0)) return;
  const criterion = gateOf(node).find((each) => each.id === id);
  const finding = verdicts.get(id);
  if (!criterion || !finding || deciderOf(criterion.evidence.kind) === 'expression') return;
  const { evidence, text, timeoutMs } = criterion;
  const settings = [node, ...ancestorsOf(node)].map(({ stage }) => [
    stage.env,
    stage.cwd,
    stage.shell,
    stage.container,
  ]);
  const method = JSON.stringify([evidence, timeoutMs, settings]);
  const check = JSON.stringify([historyKey(node), text, method, valuesRead(node, method)]);
  // What a failing check wrote itself, such as a cache or a snapshot, mends no work.
  if (failed) failedOn.set(check, new Set([...(failedOn.get(check) ?? []), tree, after ?? tree]));
  else if (failedOn.get(check)?.has(tree))
    finding.cautions = [...cautions, { kind: 'flaky', message: FLAKY }];
}

/** What a check's text says that it reads besides the files. With other values, it is another check. */
function valuesRead(node: StageState, text: string): unknown[] {
  // Each attempt has artifacts and a reply of its own.
  if (/PAWL_ARTIFACTS|\.(artifacts|reply)\b/.test(text)) return [attemptOf(node).position];
  if (!text.includes('outputs')) return [];
  const lists = [node.attempt?.inside?.list, ...[node, ...ancestorsOf(node)].map(({ list }) => list)];
  const named = [...new Set(text.match(/[\w-]+/g))].flatMap((word) =>
    lists.flatMap((list) => list?.members.get(word) ?? []),
  );
  return named.map(digestOfOutputs);
}

/** Kept, since each of many instances may name the stage that gave their whole list. */
const digests = new WeakMap<object, string>();

function digestOfOutputs(node: StageState): string {
  const work = node.overrides ? undefined : node.attempt?.work;
  const digest = (work && digests.get(work)) ?? hash('sha256', JSON.stringify(outputsOf(node)));
  if (work) digests.set(work, digest);
  return digest;
}

function noteAgentWork(
  { agentWork }: Progress,
  node: StageState,
  event: EventOf<'work-finished'>,
  plan: Plan,
): void {
  const attempt = attemptOf(node);
  if (!attempt.base || !event.tree) return;
  const key = historyKey(node);
  const { from, changed } = agentWork.get(key) ?? { from: attempt.base, changed: false };
  const work = { from, changed: changed || attempt.base !== event.tree };
  agentWork.set(key, work);
  // An earlier attempt's changes do not count once they have been undone.
  const unchanged = !work.changed || from === event.tree;
  attempt.changedNothing =
    unchanged && !event.failure && Object.keys(event.outputs).length === 0 && isMeantToWrite(node, plan);
}

/** False for an agent whose product is a reply, an artifact or an effect. */
function isMeantToWrite(node: StageState, plan: Plan): boolean {
  const { stage } = node;
  if ([node, ...ancestorsOf(node)].some((each) => each.stage.workspace === 'read')) return false;
  if (stage.effect !== 'none' || JSON.stringify([stage.work, stage.gate]).includes('PAWL_ARTIFACTS'))
    return false;
  return !stagesRead(plan).has(writtenPath(node.path).split('/').at(-1) ?? '');
}

const readByPlan = new WeakMap<Plan, Set<string>>();

/** The ids of the stages whose reply or artifacts an expression reads. */
function stagesRead(plan: Plan): Set<string> {
  const known = readByPlan.get(plan);
  if (known) return known;
  const reads = JSON.stringify(plan).matchAll(/\bstages[.["'\\]+([\w-]+)[.[\]"'\\]+(?:reply|artifacts)\b/g);
  const ids = new Set([...reads].map(([, id = '']) => id));
  readByPlan.set(plan, ids);
  return ids;
}
