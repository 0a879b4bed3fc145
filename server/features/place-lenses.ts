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
const ELSEWHERE: RunCommand[] = ['pawl.review', 'pawl.openWorktree', ...ON_BRANCH];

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
    ...buttonsFor(run, ON_BRANCH),
    {
      ...button('The run reads the original', 'pawl.reveal', { uri: uriOf(original), range: toRange(TOP) }),
      tooltip: `This file is a copy. The run reads its pipeline from ${original}.`,
    },
  ];
}

function elsewhere(run: LoadedRun): Command[] {
  const { id, place } = run.summary;
  const [standing = ''] = runLabel(run.summary).split(' · ');
  const title = `Elsewhere: ${fitText(standing, 40)} · ${fitText(place?.text ?? '', 72)}`;
  const tooltip = `Run ${id}, ${place?.text}, does not work on the files of this folder.`;
  return [
    { ...button(title, 'pawl.showRun', targetOf(run.summary)), tooltip },
    ...buttonsFor(run, ELSEWHERE),
  ];
}

/** Of the branch's actions, a run that has not passed has no lens, and of several reviews only the first has. */
function buttonsFor(run: LoadedRun, commands: RunCommand[]): Command[] {
  const { status, place } = run.summary;
  const isReady = status === 'passed' && place?.merge?.state === 'unmerged';
  return actionsOf(run)
    .filter(({ command }) => commands.includes(command) && (isReady || !ON_BRANCH.includes(command)))
    .filter(({ command }, index, all) => all.findIndex((each) => each.command === command) === index)
    .map(({ title, command, target }) => button(title, command, target));
}
