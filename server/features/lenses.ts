// Over the pipeline and each stage: how the latest run stands, and what can be done about it now.
import type { CodeLens, Command } from 'vscode-languageserver';
import { type StageStatus, type StageSummary, writtenPath } from '../../runtime/summary';
import { type Pipeline, toRange } from '../pipeline';
import type { PipelineTarget, RunSummary } from '../protocol';
import { type Action, actionsOf, targetOf } from '../runs/actions';
import { runLabel, stageLabel } from '../runs/labels';
import type { Latest } from '../runs/watcher';

/** A lens does not wrap, and a long one would push the actions beside it out of sight. */
const WIDTH = 72;

const URGENCY: StageStatus[] = [
  'skipped',
  'passed',
  'pending',
  'cancelled',
  'interrupted',
  'running',
  'waiting',
  'failed',
];

export function lenses(pipeline: Pipeline, latest: Latest): CodeLens[] {
  if (latest.kind === 'hidden') return [];
  const run = latest.kind === 'run' ? latest.run : undefined;
  const actions = run ? actionsOf(run) : [];

  const top: Command[] = [];
  if (latest.kind === 'unreadable') top.push(label(`Cannot read the latest run: ${latest.reason}`));
  if (run) top.push(label(runLabel(run), `Run ${run.id}${run.reason ? `: ${run.reason}` : ''}`));
  if (run?.status !== 'running') top.push(start(pipeline, run ? 'New Run' : 'Run'));
  top.push(...actions.filter(({ target }) => target.stage === undefined).map(button));

  const ofStage = run ? stageCommands(run, actions) : undefined;
  return [
    ...top.map((command) => ({ range: toRange(pipeline.outline.range), command })),
    ...pipeline.outline.stages.flatMap(({ id, range }) =>
      (ofStage?.get(id) ?? []).map((command) => ({ range: toRange(range), command })),
    ),
  ];
}

/** Errors leave a lens in place, or the text would jump as they come and go. */
function start({ uri, plan }: Pipeline, title: string): Command {
  const target: PipelineTarget = { uri };
  return plan ? { title, command: 'pawl.run', arguments: [target] } : label('Fix the errors to run');
}

/** By the path in the file. Of a stage's instances, the one that most needs a look stands for all. */
function stageCommands(run: RunSummary, actions: Action[]): Map<string, Command[]> {
  const requests = new Map(run.waiting.map((request) => [request.stage, request]));
  const urgency = ({ id, status }: StageSummary): number =>
    requests.has(id) ? URGENCY.length : URGENCY.indexOf(status);
  const chosen = new Map<string, StageSummary>();
  for (const stage of run.stages) {
    const written = writtenPath(stage.id);
    const other = chosen.get(written);
    // A stage with instances speaks for them itself, unless one of them needs a person.
    if (!other || (urgency(stage) > urgency(other) && (other.id !== written || requests.has(stage.id))))
      chosen.set(written, stage);
  }
  return new Map(
    [...chosen].map(([written, stage]) => {
      const own = actions.filter(({ target }) => target.stage === stage.id);
      if (stage.status === 'failed')
        own.push({ command: 'pawl.logs', title: 'Logs', target: { ...targetOf(run), stage: stage.id } });
      const which = stage.id === written ? '' : `${stage.id}: `;
      return [written, [label(which + stageLabel(stage, requests.get(stage.id))), ...own.map(button)]];
    }),
  );
}

function button({ command, title, target }: Action): Command {
  return { title, command, arguments: [target] };
}

/** A lens with no command is shown as text. */
function label(text: string, tooltip = text): Command {
  const characters = [...text.replace(/\s+/g, ' ').trim()];
  const title = characters.length > WIDTH ? [...characters.slice(0, WIDTH - 1), '…'] : characters;
  return { title: title.join(''), tooltip, command: '' };
}
