// Code lenses on the pipeline, its stages and its criteria: the latest run's status, and its actions.

import { dirname, resolve } from 'node:path';
import type { CodeLens, Command, Location } from 'vscode-languageserver';
import { versionOf } from '../../compiler/files/read-files';
import { isByMachine } from '../../compiler/kinds';
import { fitText } from '../../compiler/reporting/wording';
import {
  loadSpec,
  type RequirementsFile,
  type RequirementsSet,
  readRequirementsSet,
} from '../../compiler/specs/file';
import { namedBy } from '../../compiler/specs/refs';
import type { LoadedRun } from '../../runtime/reading/detail';
import { cautionText } from '../../runtime/summary';
import { specsOf } from '../navigation/refs';
import { type OutlinedStage, outlineOf } from '../outline';
import { fileOf, type Pipeline, toRange } from '../pipeline';
import type { Action, RunCommand, Targets } from '../protocol';
import { actionsOf, actionsOn, canResume, targetOf } from '../runs/actions';
import { runLabel, spentLabel, stageLabel, verdictLabel } from '../runs/labels';
import { representativeStage, resultsOf, unchecked, worstResult } from '../runs/results';
import type { Latest } from '../runs/runs';

/** Commands that get no lens, and are only in the palette and the Runs view. */
const UNLISTED: RunCommand[] = ['pawl.fork', 'pawl.export', 'pawl.remove', 'pawl.report'];
/** Commands whose lenses are with those of the run's place. */
const BY_PLACE: RunCommand[] = ['pawl.merge', 'pawl.openWorktree', 'pawl.copyDescription'];
/** Commands whose lens is on the stage that they are about. */
const BY_STAGE: RunCommand[] = ['pawl.rewind', 'pawl.redo', 'pawl.tell'];
const MOST_CAUTIONS = 10;
const OLDER = 'The pipeline has changed since this run started. A resume asks which plan to go on with.';

/** `file` is the pipeline's own, or one that it uses. */
export function lenses(pipeline: Pipeline, latest: Latest, file = pipeline.file): CodeLens[] {
  if (latest.kind === 'hidden') return [];
  const run = latest.kind === 'run' ? latest.run.under(pipeline.plan) : undefined;
  const { top, stages } = outlineOf(pipeline);
  const differences = run && pipeline.plan ? run.differencesFrom(pipeline.plan) : [];
  const changed = new Set(differences.map(({ stage }) => stage));
  const row = ({ range }: Location, commands: Command[]): CodeLens[] =>
    commands.map((command) => ({ range, command }));
  const [own, last] = [file === pipeline.file, pipeline.plan?.stages.at(-1)?.id];
  const here = [...stages.values()].filter(({ location }) =>
    location.uri === pipeline.uri ? own : fileOf(location.uri) === file,
  );
  return [
    ...(own ? row(top, onPipeline(pipeline, latest, differences.length > 0)) : []),
    ...here.flatMap((stage) => [
      ...row(stage.location, [
        ...(run ? inRun(run, stage, changed.has(stage.path)) : []),
        ...(pipeline.plan ? startButtons(pipeline, run, stage, stage.path === last) : []),
      ]),
      ...resultsOf(run, stage).flatMap((results, index) => {
        const [text, criterion, worst] = [verdictLabel(results), stage.criteria[index], worstResult(results)];
        if (!run || !text || !criterion || !worst) return [];
        const logs = button('Logs', 'pawl.logs', { ...targetOf(run.summary), stage: worst.stage });
        return row(criterion.location, [label(text), ...(worst.output ? [logs] : [])]);
      }),
    ]),
  ];
}

function onPipeline({ uri, plan }: Pipeline, latest: Latest, outdated: boolean): Command[] {
  const run = latest.kind === 'run' ? latest.run : undefined;
  const commands: Command[] = [];
  if (latest.kind === 'damaged') commands.push(label(`Cannot read the latest run: ${latest.reason}`));
  if (run) {
    const { id, reason, cautions } = run.summary;
    const tooltip = [
      `Run ${id}${reason ? `: ${reason}` : ''}`,
      spentLabel(run.summary),
      ...cautions.slice(0, MOST_CAUTIONS).map(cautionText),
    ];
    commands.push(label(runLabel(run.summary), tooltip.filter(Boolean).join('\n')));
    if (outdated) commands.push(label('Used an older plan', OLDER));
  }
  // With errors there is still a lens, or the text would jump as they come and go.
  if (run?.summary.status !== 'running')
    commands.push(
      plan ? button(run ? 'New Run' : 'Run', 'pawl.run', { uri }) : label('Fix the errors to run'),
    );
  const actions = run
    ? actionsOf(run).filter(({ command, target }) => !target.stage && !BY_STAGE.includes(command))
    : [];
  return [...commands, ...buttons(actions), button('Graph', 'pawl.showGraph', { uri })];
}

function inRun(run: LoadedRun, { path }: OutlinedStage, changed: boolean): Command[] {
  const stage = representativeStage(run, path);
  if (!stage) return changed ? [label('Not in the latest run')] : [];
  const request = run.summary.waiting.find((each) => each.stage === stage.id);
  // Diff is left out beside Review, which shows the same changes.
  const actions = actionsOn(run, stage).filter(
    ({ command }) => !(request?.kind === 'approval' && command === 'pawl.diff'),
  );
  return [
    label((stage.id === path ? '' : `${stage.id}: `) + stageLabel(run, stage, request)),
    ...(changed && !stage.changedSince ? [label('Changed since', OLDER)] : []),
    ...buttons(actions),
  ];
}

function startButtons(
  { uri }: Pipeline,
  run: LoadedRun | undefined,
  { path, criteria }: OutlinedStage,
  isLast: boolean,
): Command[] {
  const status = run?.summary.status;
  if (status === 'running') return [];
  const stage = run && representativeStage(run, path);
  const commands: Command[] = [];
  if (!isLast && (!run || status === 'passed'))
    commands.push(button('Run to here', 'pawl.run', { uri, until: path }));
  if (!isLast && run && canResume(run) && stage?.status === 'pending')
    commands.push(button('Run to here', 'pawl.resume', { ...targetOf(run.summary), until: stage.id }));
  if (criteria.some(({ evidence }) => evidence && isByMachine(evidence)))
    commands.push(button('Check gate', 'pawl.check', { uri, stage: path }));
  return commands;
}

function buttons(actions: Action[]): Command[] {
  return actions
    .filter(({ command }) => !UNLISTED.includes(command) && !BY_PLACE.includes(command))
    .map(({ title, command, target }) => button(title, command, target));
}

/** A lens does not wrap, and a long one would push the actions beside it out of sight. */
const WIDTH = 72;

export function button<Id extends keyof Targets>(title: string, command: Id, target: Targets[Id]): Command {
  return { title, command, arguments: [target] };
}

/** A lens with no command is shown as text. */
export function label(text: string, tooltip = text): Command {
  return { title: fitText(text.replace(/\s+/g, ' ').trim(), WIDTH), tooltip, command: '' };
}

// Code lenses on the criteria of a requirements file: which gates prove each, and their verdicts.

export interface PipelineWithRun {
  pipeline: Pipeline;
  run: LoadedRun | undefined;
}

/** Empty for a file that no pipeline or latest run takes requirements from. */
export function requirementLenses(file: string, provers: PipelineWithRun[]): CodeLens[] {
  const isIt = ({ report }: RequirementsFile): boolean => resolve(report.source.file) === file;
  const named = provers.flatMap((prover) => {
    const compiled = specsOf(prover.pipeline).filter(({ files }) => files.some(isIt));
    const sets = compiled.length > 0 ? compiled : readByRun(file, prover);
    return sets.flatMap((set) => set.files.filter(isIt).map((spec) => ({ ...prover, set, spec })));
  });
  const [first] = named;
  if (!first) return [];
  const several = new Set(named.map(({ pipeline }) => pipeline)).size > 1;
  // By position, since a criterion's id depends on the files that it is read with.
  const proofs = new Map<number, Command[]>();
  for (const prover of named) {
    for (const [start, command] of proofsBy(prover, several))
      if (!proofs.get(start)?.push(command)) proofs.set(start, [command]);
  }
  const { written, report } = first.spec;
  return written.flatMap(({ id, start }) => {
    const range = toRange(report.source.range({ start, end: report.source.lineAt(start).end }));
    return (proofs.get(start) ?? [label(`${id}: no gate names it`)]).map((command) => ({ range, command }));
  });
}

/** A stage's file whose path holds an expression is known from the run that read it. */
function readByRun(path: string, { pipeline, run }: PipelineWithRun): RequirementsSet[] {
  const workspace = resolve(dirname(pipeline.file), pipeline.plan?.root ?? '.');
  const name = [...(run?.requirementsFiles ?? [])].find((each) => resolve(workspace, each) === path);
  if (name === undefined) return [];
  const access = { open: (file: string) => loadSpec(file, pipeline.read), list: pipeline.list };
  return [readRequirementsSet([{ path, name }], access, versionOf(pipeline.model.files[0]?.root) === 1)];
}

function* proofsBy(
  { pipeline, run, set, spec }: PipelineWithRun & { set: RequirementsSet; spec: RequirementsFile },
  several: boolean,
): Generator<[number, Command]> {
  const prefix = several && pipeline.plan ? `${pipeline.plan.name}: ` : '';
  for (const stage of outlineOf(pipeline).stages.values()) {
    const results = resultsOf(run?.under(pipeline.plan), stage);
    for (const [index, { refs, evidence, location }] of stage.criteria.entries()) {
      const own = results[index]?.filter(({ ref }) => ref?.file === spec.name) ?? [];
      const isOwnSet = stage.requirements === set;
      // Another set that has the file gives this stage's lenses.
      if (!isOwnSet && (own.length === 0 || stage.requirements?.files.some(({ name }) => name === spec.name)))
        continue;
      const ids = new Set(refs.flatMap((name) => namedBy(name, set.pinned)).map(({ id }) => id));
      for (const { id, text, start } of spec.written) {
        const about = own.filter((result) => result.ref?.id === id || (!isOwnSet && result.text === text));
        if (!ids.has(id) && (isOwnSet || about.length === 0)) continue;
        const verdict = verdictLabel(
          about.map((result) =>
            result.text === text || result.sign === 'pending' ? result : unchecked(result),
          ),
        );
        const { title } = label(
          `${prefix}${stage.path} (${evidence ?? 'no evidence'}): ${verdict ?? '○ No verdict'}`,
        );
        yield [start, button(title, 'pawl.reveal', location)];
      }
    }
  }
}
