// Criteria whose evidence is a command.

import { hash } from 'node:crypto';
import type { Result } from '../../../compiler/diagnostic';
import { renderText, type Scope } from '../../../compiler/expressions/evaluate';
import type { Criterion, Template } from '../../../compiler/plan';
import type { Action, ActOf, CheckedCriterion, CommandEvidence, Job } from '../actions';
import { groupTimeLeftMs } from '../budget';
import { giveVerdict, longestTimeout } from '../gate-rules';
import { same } from '../plan-diff';
import { prepareJob } from '../render/job';
import { gateScope } from '../render/scope';
import { ancestorsOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { needsStartingTests, startingTestsOf } from '../test-lists';

type CommandCriterion = Criterion & { evidence: CommandEvidence };

function hasCommand(criterion: Criterion): criterion is CommandCriterion {
  return 'command' in criterion.evidence;
}

/** Runs the criterion's command, also for those of `open` that share it. */
export function checkAct(
  state: State,
  node: StageState,
  criterion: Criterion,
  open: Criterion[],
  first: boolean,
): Action {
  if (!hasCommand(criterion)) throw new Error(`Criterion ${criterion.id} has no command`);
  const error = (id: string, message: string): Action => giveVerdict(node, id, 'error', message);
  const { evidence, retry } = criterion;
  const sharing = open.filter(hasCommand).filter((other) => same(commandOf(other), commandOf(criterion)));
  const job = prepareJob(state, node, evidence.command, longestTimeout(sharing));
  if (!job.ok) return error(criterion.id, job.message);

  const scope = gateScope(state, node);
  const path = fill('report' in evidence ? evidence.report : null, scope, 'report');
  if (!path.ok) return error(criterion.id, path.message);
  const criteria: CheckedCriterion[] = [];
  for (const each of sharing) {
    const { id, evidence: own } = each;
    const match = fill('match' in own ? own.match : null, scope, 'match');
    if (!match.ok) return error(id, match.message);
    const baseline = 'baseline' in own && own.baseline ? startingTestsOf(state.progress, node, each) : null;
    criteria.push({ id, match: match.value, baseline });
  }

  return {
    type: 'check',
    stage: node.path,
    job: job.value,
    evidence: evidence.kind,
    criteria,
    report: path.value,
    retry,
    leftMs: groupTimeLeftMs(state, node.list),
    since: [node, ...ancestorsOf(node)].findLast(({ base }) => base)?.base,
    first,
    listAs: sharing.some((each) => needsStartingTests(node, each)) ? keyOf(job.value, path.value) : null,
  };
}

export function underHeading(act: ActOf<'check'>, heading: string): ActOf<'check'> {
  return { ...act, job: { ...act.job, heading } };
}

/** The same wherever a command would run the same tests. */
export function keyOf({ command, env, cwd, container, stage }: Job, report: string | null): string {
  const readsStage = /PAWL_(?!REPORT)/.test(JSON.stringify(command));
  return hash('sha256', JSON.stringify([command, env, cwd, container, report, readsStage && stage]));
}

function commandOf({ evidence, retry }: CommandCriterion): unknown {
  return [{ ...evidence, match: null, baseline: null }, retry];
}

function fill(template: Template | null, scope: Scope, key: string): Result<string | null> {
  if (!template) return { ok: true, value: null };
  const text = renderText(template, scope);
  if (!text.ok) return { ok: false, message: `${key}: ${text.message}` };
  return text.value.trim() === '' ? { ok: false, message: `${key}: it came out empty.` } : text;
}
