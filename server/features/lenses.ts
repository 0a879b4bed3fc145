// Over the pipeline and each stage: how the latest run stands, and what can be done about it now.
import type { CodeLens, Command } from 'vscode-languageserver';
import { type Pipeline, toRange } from '../pipeline';
import type { PipelineTarget, RunSummary } from '../protocol';
import { type Action, actionsOf, targetOf } from '../runs/actions';
import { runLabel, stageLabel } from '../runs/labels';
import type { Latest } from '../runs/watcher';

/** A lens does not wrap, and a long one would push the actions beside it out of sight. */
const WIDTH = 72;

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

function stageCommands(run: RunSummary, actions: Action[]): Map<string, Command[]> {
  return new Map(
    run.stages.map((stage) => {
      const request = run.waiting.find((waiting) => waiting.stage === stage.id);
      const own = actions.filter(({ target }) => target.stage === stage.id);
      if (stage.status === 'failed')
        own.push({ command: 'pawl.logs', title: 'Logs', target: { ...targetOf(run), stage: stage.id } });
      return [stage.id, [label(stageLabel(stage, request)), ...own.map(button)]];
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
