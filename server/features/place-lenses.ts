// The lenses above `stages`, which tell of a run on other files than these, or that these are a run's worktree.
import type { CodeLens, Command } from 'vscode-languageserver';
import { fitText } from '../../compiler/reporting/wording';
import type { LoadedRun } from '../../runtime/reading/detail';
import { outlineOf } from '../outline';
import { type Pipeline, TOP, toRange, uriOf } from '../pipeline';
import type { RunCommand } from '../protocol';
import { actionsOf, targetOf } from '../runs/actions';
import { runLabel } from '../runs/labels';
import type { Runs } from '../runs/runs';
import { button, label } from './lenses';

const ON_BRANCH: RunCommand[] = ['pawl.merge', 'pawl.copyDescription'];
const BEFORE_MERGE: RunCommand[] = ['pawl.redoFailed', 'pawl.diff', ...ON_BRANCH];
/** More would run off the screen. A click on the run's own lens lists them all. */
const MOST_BUTTONS = 3;

/** Adds them to a pipeline's other lenses. */
export function withPlaceLenses(others: CodeLens[], pipeline: Pipeline, runs: Runs): CodeLens[] {
  const { range } = outlineOf(pipeline).list;
  const row = (commands: Command[]): CodeLens[] => commands.map((command) => ({ range, command }));
  const [original, here] = [runs.originalOf(pipeline), runs.reading(pipeline)];
  if (original && here?.summary.place) {
    // A new run here would write over this run's files.
    const kept = others.filter(({ command }) => command?.command !== 'pawl.run');
    return [...kept, ...row(inWorktree(here, original))];
  }
  const run = runs.elsewhere(pipeline);
  return run ? [...others, ...row(elsewhere(run))] : others;
}

function inWorktree(run: LoadedRun, original: string): Command[] {
  const { id, place } = run.summary;
  return [
    label(`You are here: ${place?.text}`, `These are the files of run ${id}, ${place?.text}.`),
    ...buttonsFor(run, awaitsMerge(run) ? ON_BRANCH : []),
    {
      ...button('The run reads the original', 'pawl.reveal', { uri: uriOf(original), range: toRange(TOP) }),
      tooltip: `This file is a copy. The run reads its pipeline from ${original}.`,
    },
  ];
}

function elsewhere(run: LoadedRun): Command[] {
  const { id, place } = run.summary;
  const [standing = ''] = runLabel(run.summary).split(' · ');
  const title = `Elsewhere: ${fitText(standing, 48)} · ${fitText(place?.text ?? '', 72)}`;
  const tooltip = `Run ${id}, ${place?.text}, does not work on the files of this folder.`;
  return [
    { ...button(title, 'pawl.showRun', targetOf(run.summary)), tooltip },
    ...buttonsFor(run, awaitsMerge(run) ? BEFORE_MERGE : ['pawl.review', 'pawl.openWorktree']),
  ];
}

function awaitsMerge({ summary: { status, place } }: LoadedRun): boolean {
  return status === 'passed' && place?.merge?.state === 'unmerged';
}

/** Of several reviews, only the first has a lens. */
function buttonsFor(run: LoadedRun, commands: RunCommand[]): Command[] {
  const actions = actionsOf(run);
  return commands
    .flatMap((command) => actions.find((each) => each.command === command) ?? [])
    .slice(0, MOST_BUTTONS)
    .map(({ title, command, target }) => button(title, command, target));
}
