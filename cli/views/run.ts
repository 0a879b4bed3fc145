// A run as a whole: its stages, and how it stands.

import { listSome } from '../../compiler/reporting/wording';
import { hasGitBranch } from '../../runtime/reading/branch';
import { cautionCount, changedStages, passedWith } from '../../runtime/reading/cautions';
import { durationText, usageText } from '../../runtime/reading/units';
import { isView } from '../../runtime/store/layout';
import type { Request, RunStatus, RunSummary, StageStatus } from '../../runtime/summary';
import type { Context } from '../context';
import { bold, dim, indent, type Line, paragraphs, toned, WRAP } from '../terminal/line';
import { branchCommands } from './branch-commands';
import { cautionLines } from './cautions';
import { fieldLines, valueLines } from './fields';
import { mark } from './marks';
import { nextForRun } from './next-commands';
import { criterionLine, criterionLines, failedCriteria, failedRechecks, stoppedStage } from './stage';
import { prose } from './text';
import { ago } from './units';

const NAMED_STAGES = 5;
const NEEDS: Record<Request['kind'], string> = {
  approval: 'needs approval',
  checks: 'changed its checks',
  question: 'asks',
  permission: 'needs permission',
  'in-doubt': 'is in doubt',
};

export function titled(title: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : [[bold(title)], ...indent(lines)];
}

export function requestLines({ stage, kind, message, fields = {} }: Request): Line[] {
  return [['Stage ', bold(stage), ` ${NEEDS[kind]}:`], ...indent([...prose(message), ...fieldLines(fields)])];
}

/** A phrase that names the stages with this status, or nothing if there are none. */
function naming(run: RunSummary, status: StageStatus, lead: string): string {
  const having = run.stages.filter((stage) => stage.status === status);
  const around = new Set(having.map(({ parent }) => parent));
  const ids = having.filter(({ id }) => !around.has(id)).map(({ id }) => id);
  return ids.length === 0 ? '' : `${lead} ${listSome(ids, NAMED_STAGES)}`;
}

const STOPPING = { pause: 'about to pause, and still running', cancel: 'being cancelled, and still running' };

const OUTCOMES: Record<RunStatus, (run: RunSummary) => string> = {
  passed: (run) =>
    `passed in ${durationText(run.workingMs)}${run.cautions.length > 0 ? ` with ${cautionCount(run.cautions)}` : ''}${naming(run, 'failed', ', carrying on after the failure of')}.`,
  failed: () => 'failed.',
  waiting: () => 'is waiting for a person.',
  paused: () => 'is paused.',
  running: (run) => `is ${run.stopping ? STOPPING[run.stopping] : 'running'}${naming(run, 'running', ':')}.`,
  cancelled: (run) => `was cancelled${naming(run, 'cancelled', ' during')}.`,
  interrupted: (run) => `was interrupted${naming(run, 'interrupted', ' during')}: its process is gone.`,
};

function failureLines(run: RunSummary): Line[] {
  if (run.reason === null) return [];
  const stage = stoppedStage(run);
  // Instances that share a command share its verdict too.
  const rechecks = new Map(failedRechecks(run).map((each) => [`${each.rechecked?.log} ${each.text}`, each]));
  return [
    ...prose(run.reason),
    ...(stage ? failedCriteria(stage) : []).map((found) => criterionLine(found)),
    ...[...rechecks.values()].slice(0, NAMED_STAGES).flatMap(criterionLines),
  ];
}

function changedLines(run: RunSummary): Line[] {
  const changed = changedStages(run);
  return changed.length > 0
    ? [[WRAP, `Changed since passing, and not run again: ${listSome(changed, NAMED_STAGES)}.`]]
    : [];
}

function waitingLines({ waiting }: RunSummary): Line[] {
  const more = waiting.length - NAMED_STAGES;
  return [
    ...waiting.slice(0, NAMED_STAGES).flatMap(requestLines),
    ...(more > 0 ? [[dim(`and ${more} more`)]] : []),
  ];
}

function branchLines(run: RunSummary): Line[] {
  const { branch, workspace, base, status, dir } = run;
  // A run's branch is made in each clone that takes the run up.
  if (branch === null || isView(dir)) return [];
  if (base?.workspace === workspace) return [[dim('Its branch is '), branch]];
  const unfinished = status === 'passed' ? '' : ', which gets the result once the run passes';
  const files: Line = [dim('Its files are in '), workspace];
  return hasGitBranch(run) ? [[dim('Its branch is '), branch, dim(unfinished)], files] : [files];
}

function remoteLines({ remote }: RunSummary): Line[] {
  if (!remote) return [];
  const { name, machine, pushed, problem } = remote;
  const last = pushed ? `, where ${machine} last pushed it ${ago(pushed)}` : ', and has yet to be pushed';
  return [
    [WRAP, dim('It is shared through '), name, dim(last)],
    ...(problem
      ? [[WRAP, toned('yellow', `The remote is behind, and effects wait for it. ${problem}`)] satisfies Line]
      : []),
  ];
}

/** The last lines about a run: how it stands, why, and what to type next. */
export function outcomeLines(context: Context, run: RunSummary): Line[] {
  const spent = usageText(run.usage);
  return paragraphs(
    titled('Outputs', valueLines(run.outputs)),
    titled('Usage', spent ? [[spent]] : []),
    titled('Cautions', cautionLines(run.cautions)),
    [
      [
        mark(passedWith(run) ? 'qualified' : run.status),
        ' ',
        WRAP,
        'Run ',
        bold(run.id),
        ` ${OUTCOMES[run.status](run)}`,
      ],
      ...indent([
        ...changedLines(run),
        ...failureLines(run),
        ...waitingLines(run),
        ...branchLines(run),
        ...remoteLines(run),
      ]),
    ],
    [...nextForRun(context, run), ...(isView(run.dir) ? [] : branchCommands(context, run))],
  );
}

export function printOutcome(context: Context, run: RunSummary): void {
  context.human.print(outcomeLines(context, run));
  if (context.json) context.out.json(run);
}
