import { formatDuration } from '../../compiler/duration';
import type { Command, Criterion, Evidence, Plan, Stage, Template, Work } from '../../compiler/plan';
import { quote } from '../shell';
import { table } from '../terminal/layout';
import { bold, dim, indent, type Line, paragraphs, WRAP } from '../terminal/line';
import { count, linesOf } from '../terminal/text';
import { fieldLines } from './fields';
import { titled } from './run';
import { oneLine, prose } from './stage';

const CHECKPOINTS: Record<Plan['checkpoint']['files'], string> = {
  auto: 'files are checkpointed if the workspace is in a git repository',
  snapshot: 'files are checkpointed',
  none: 'files are not checkpointed',
};

function templateText(template: Template): string {
  return template.map((part) => (typeof part === 'string' ? part : `\${{ ${part.cel} }}`)).join('');
}

function commandText(command: Command): string {
  return 'script' in command ? command.script : command.argv.map(templateText).map(quote).join(' ');
}

function workText(work: Work): string {
  switch (work.kind) {
    case 'run':
      return commandText(work.command);
    case 'ask':
      return templateText(work.message);
  }
}

function evidenceText(evidence: Evidence): string {
  switch (evidence.kind) {
    case 'expect':
      return evidence.expression.cel;
    case 'run':
      return commandText(evidence.command);
    case 'approve':
      return evidence.message === null ? 'a person decides' : templateText(evidence.message);
  }
}

function criterionLines({ text: sentence, evidence }: Criterion): Line[] {
  const how = oneLine(evidenceText(evidence));
  const proof = [dim(`${evidence.kind}: `), WRAP, how];
  return oneLine(sentence) === how ? [proof] : [[WRAP, oneLine(sentence)], ...indent([proof])];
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

function factLines(facts: [string, Line[]][]): Line[] {
  return table(
    facts.flatMap(([key, lines]) => lines.map((line, i) => [[dim((i === 0 ? key : '').padEnd(7))], line])),
  );
}

function policyLines({ secrets, budget, keep, hooks }: Plan): Line[] {
  return factLines([
    ['secrets', text(secrets.join(', '))],
    ['budget.time', durationLines(budget.timeMs)],
    ['keep.runs', text(String(keep.runs ?? ''))],
    ['keep.age', durationLines(keep.ageMs)],
    ['hooks.start', commandLines(hooks.start)],
    ['hooks.stop', commandLines(hooks.stop)],
    ['hooks.waiting', commandLines(hooks.waiting)],
  ]);
}

/** Only what differs from the defaults is shown. */
function stageLines(stage: Stage, above: Stage | undefined): Line[] {
  const needs = stage.needs.join(', ');
  const facts: [string, Line[]][] = [
    ['needs', needs === (above?.id ?? '') ? [] : text(needs || 'nothing')],
    ['if', text(stage.if?.cel ?? '')],
    ['cwd', text(templateText(stage.cwd ?? []))],
    ['env', Object.entries(stage.env).map(([name, value]) => [`${name}=${templateText(value)}`])],
    ['secrets', text(stage.secrets.join(', '))],
    ['shell', text(stage.shell?.map(quote).join(' ') ?? '')],
    [stage.work?.kind ?? '', stage.work ? text(workText(stage.work)) : []],
    ['effect', text(stage.effect === 'none' ? '' : stage.effect)],
    ['probe', commandLines(stage.probe)],
    ['idempotency-key', text(templateText(stage.idempotencyKey ?? []))],
    ['outputs', fieldLines(stage.outputs)],
    ['protect', text(stage.protect.join(', '))],
    ['timeout', durationLines(stage.timeoutMs)],
    ['retry', text(retryText(stage))],
    ['on-fail', text(stage.onFail === 'stop' ? '' : stage.onFail)],
    ['pause', text(stage.pause.join(', '))],
    ['gate', stage.gate.flatMap(criterionLines)],
  ];
  return [[bold(stage.id), stage.name === null ? '' : `  ${stage.name}`], ...indent(factLines(facts))];
}

export function planLines(plan: Plan): Line[] {
  const facts = `: ${count(plan.stages.length, 'stage')}; ${CHECKPOINTS[plan.checkpoint.files]}.`;
  return paragraphs(
    [[WRAP, bold(plan.name), facts], ...(plan.description === null ? [] : prose(plan.description))],
    policyLines(plan),
    titled('Inputs', fieldLines(plan.inputs)),
    ...plan.stages.map((stage, i) => stageLines(stage, plan.stages[i - 1])),
    titled('Outputs', fieldLines(plan.outputs)),
  );
}
