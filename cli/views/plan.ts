import { traitsOf } from '../../compiler/kinds';
import type { Command, Criterion, Plan, Stage, Work } from '../../compiler/plan';
import { dataText, expressionText, templateText } from '../../compiler/plan-text';
import { count } from '../../compiler/reporting/wording';
import { formatDuration } from '../../compiler/values/duration';
import { table } from '../terminal/layout';
import { bold, dim, indent, type Line, paragraphs, WRAP } from '../terminal/line';
import { linesOf } from '../terminal/safe-text';
import { fieldLines } from './fields';
import { shellQuote } from './next-commands';
import { titled } from './run';
import { oneLine, prose } from './text';

type Fact = [key: string, value: Line[]];

const CHECKPOINTS: Record<Plan['checkpoint']['files'], string> = {
  auto: 'files are checkpointed if the workspace is in a git repository',
  snapshot: 'files are checkpointed',
  commit: 'files are checkpointed, and committed to a branch of the run',
  none: 'files are not checkpointed',
};

function commandText(command: Command): string {
  return 'script' in command ? command.script : command.argv.map(templateText).map(shellQuote).join(' ');
}

function workFacts(work: Work | null): Fact[] {
  switch (work?.kind) {
    case undefined:
      return [];
    case 'run':
      return [['run', commandLines(work.command)]];
    case 'ask':
      return [['ask', text(templateText(work.message))]];
    case 'prompt':
      return [
        ['agent', text(work.choice ? templateText(work.choice.name) : work.agent.name)],
        ['prompt', text(templateText(work.text))],
      ];
    case 'group':
      return [
        [
          'with',
          Object.entries(work.call?.with ?? {}).map(([name, value]) => [`${name}=${dataText(value)}`]),
        ],
      ];
    case 'for-each':
      return [
        ['for-each', [[WRAP, dataText(work.list)]]],
        ['parallel', text(work.parallel > 1 ? String(work.parallel) : '')],
      ];
    case 'repeat':
      return [['repeat', text(`until ${expressionText(work.until)}, at most ${count(work.max, 'round')}`)]];
  }
}

function criterionLines(criterion: Criterion): Line[] {
  const { text: sentence, evidence, ref, advisory, failsFirst, recheck, onFail, retry } = criterion;
  const { source, note } = traitsOf(evidence);
  const how = oneLine((source(evidence, commandText) ?? '') + (note?.(evidence) ?? ''));
  const options = [
    advisory && 'advisory',
    failsFirst && 'fails first',
    evidence.kind === 'tests' && evidence.baseline && 'tolerates its baseline',
    recheck && (recheck === 'clean' ? 'rechecked in a clean worktree' : 'rechecked'),
    onFail === 'stop' && 'stops on failure',
    retry.attempts > 1 && `tried up to ${retry.attempts} times`,
  ].filter(Boolean);
  const proof = [
    dim(`${evidence.kind}: `),
    WRAP,
    how,
    ...(options.length > 0 ? [dim(` (${options.join(', ')})`)] : []),
  ];
  const id = ref && 'id' in ref ? [dim(`${ref.id} `)] : [];
  return oneLine(sentence) === how ? [proof] : [[...id, WRAP, oneLine(sentence)], ...indent([proof])];
}

/** A default is shown only where there is a command for it to run again. */
function guardText({ guard: { mode, judge, paths, written }, gate }: Stage): string {
  if (mode === 'warn' && paths.length === 0) return '';
  if (!written && !gate.some(({ evidence }) => 'command' in evidence)) return '';
  return [
    judge ? `judge: ${judge.name}` : mode,
    ...(paths.length > 0 ? [`(paths: ${paths.join(', ')})`] : []),
  ].join(' ');
}

function retryText({ retry }: Stage): string {
  const parts = [
    count(retry.attempts, 'attempt'),
    retry.delayMs > 0 && `${formatDuration(retry.delayMs)} apart`,
    retry.delayMs > 0 && retry.backoff !== 1 && `backing off by ${retry.backoff}`,
    retry.files === 'restore' && 'each from clean files',
  ];
  return retry.attempts > 1 ? parts.filter(Boolean).join(', ') : '';
}

function text(value: string): Line[] {
  return value === '' ? [] : linesOf(value).map((line) => [line]);
}

function commandLines(command: Command | null): Line[] {
  return command ? text(commandText(command)) : [];
}

function durationLines(ms: number | null): Line[] {
  return ms === null ? [] : [[formatDuration(ms)]];
}

function factLines(facts: Fact[]): Line[] {
  return table(
    facts.flatMap(([key, lines]) => lines.map((line, i) => [[dim((i === 0 ? key : '').padEnd(7))], line])),
  );
}

function policyLines({ secrets, budget, keep, hooks, isolation }: Plan): Line[] {
  return factLines([
    ['secrets', text(secrets.join(', '))],
    ['budget.time', durationLines(budget.timeMs)],
    ['budget.cost', text(budget.cost === null ? '' : `$${budget.cost}`)],
    ['keep.runs', text(String(keep.runs ?? ''))],
    ['keep.age', durationLines(keep.ageMs)],
    ['hooks.start', commandLines(hooks.start)],
    ['hooks.stop', commandLines(hooks.stop)],
    ['hooks.waiting', commandLines(hooks.waiting)],
    ['isolation.link', text(isolation.link.join(', '))],
    ['isolation.copy', text(isolation.copy.join(', '))],
    ['isolation.setup', commandLines(isolation.setup)],
  ]);
}

/** A stage of the plan, with only the settings that differ from the defaults. */
function stageLines(outer: Stage, above: Stage | undefined, prefix: string): Line[] {
  const stage = outer.work && 'instance' in outer.work ? outer.work.instance : outer;
  const needs = outer.needs.join(', ');
  const condition = outer.if ?? stage.if;
  const facts: Fact[] = [
    ['needs', needs === (above?.id ?? '') ? [] : text(needs || 'nothing')],
    ['if', text(condition ? expressionText(condition) : '')],
    ...(stage === outer ? [] : workFacts(outer.work)),
    ['workspace', text(stage.workspace === 'write' ? '' : stage.workspace)],
    ['runs-on', text(stage.runsOn ?? '')],
    ['container', text(templateText(stage.container ?? []))],
    ['cwd', text(templateText(stage.cwd ?? []))],
    ['env', Object.entries(stage.env).map(([name, value]) => [`${name}=${templateText(value)}`])],
    ['secrets', text(stage.secrets.join(', '))],
    ['shell', text(stage.shell?.map(shellQuote).join(' ') ?? '')],
    ...workFacts(stage.work),
    ['effect', text(stage.effect === 'none' ? '' : stage.effect)],
    ['probe', commandLines(stage.probe)],
    ['idempotency-key', text(templateText(stage.idempotencyKey ?? []))],
    ['outputs', fieldLines(stage.outputs)],
    ['protect', text(stage.protect.join(', '))],
    ['ticks', Object.entries(stage.ticks).map(([file, boxes]) => [`${file}: ${boxes.join(', ')}`])],
    ['guard', text(guardText(stage))],
    ['timeout', durationLines(stage.timeoutMs)],
    ['retry', text(retryText(stage))],
    ['on-fail', text(stage.onFail === 'stop' ? '' : stage.onFail)],
    ['pause', text(stage.pause.join(', '))],
    ['message', text(templateText(stage.message ?? []))],
    ['gate', stage.gate.flatMap(criterionLines)],
  ];
  const path = prefix + stage.id;
  const inside = stage.work?.kind === 'group' ? listLines(stage.work.stages, `${path}/`).flat() : [];
  return [
    [bold(path), stage.name === null ? '' : `  ${stage.name}`],
    ...indent([...factLines(facts), ...inside]),
  ];
}

function listLines(stages: Stage[], prefix: string): Line[][] {
  return stages.map((stage, i) => stageLines(stage, stages[i - 1], prefix));
}

export function planLines(plan: Plan): Line[] {
  const facts = `: ${count(plan.stages.length, 'stage')}; ${CHECKPOINTS[plan.checkpoint.files]}.`;
  return paragraphs(
    [[WRAP, bold(plan.name), facts], ...(plan.description === null ? [] : prose(plan.description))],
    policyLines(plan),
    titled('Inputs', fieldLines(plan.inputs)),
    ...listLines(plan.stages, ''),
    titled('Outputs', fieldLines(plan.outputs)),
  );
}
