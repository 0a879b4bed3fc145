// What a pull request's description is made from: a run's report, what its stages were asked and said, and its files.
import { join } from 'node:path';
import { evaluate } from '../../../compiler/expressions/evaluate';
import type { Expression, Json, Template } from '../../../compiler/plan';
import { valueText } from '../../../compiler/reporting/wording';
import { walkStages } from '../../../compiler/stage-walk';
import { stageScope } from '../../core/render/scope';
import { ancestorsOf, replyOf, worktreeOf } from '../../core/stage-queries';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { asStoreError } from '../../errors';
import { realPath } from '../../store/find-store';
import { workingFolder } from '../../store/run-location';
import { Fold } from '../fold';
import { readReport } from './read';
import { type ResultFiles, resultFiles, WorkSpans } from './result-files';
import type { Report } from './shape';

export interface Proposal {
  /** Its verdicts are compared with the run's result, whatever else has changed in the workspace. */
  report: Report;
  description: string | null;
  /** The inputs that an agent's task reads. The others are settings, which may be nobody else's business. */
  inputs: { name: string; value: Json }[];
  /** By the stage's path. */
  work: Record<string, StageWork>;
  result: ResultFiles | null;
}

export interface StageWork {
  /** An agent's prompt, with the values of inputs, and a placeholder for any other expression. */
  task: string | null;
  reply: string | null;
  /** False for work that is known to have changed no file, and that has no effect. */
  changes: boolean;
  /** Whether its changes were put back, or never merged. */
  leftOut: boolean;
  /** A sentence on each change to the checks that a person approved. */
  acceptedChecks: string[];
}

const SECRET_NAME = /token|secret|passw|credential|api.?key/i;

export function readProposal(dir: string): Promise<{ proposal: Proposal; state: State }> {
  return assemble(dir).catch(asStoreError(dir));
}

async function assemble(dir: string): Promise<{ proposal: Proposal; state: State }> {
  const spans = new WorkSpans();
  const { state } = new Fold(dir, undefined, spans.hear);
  const changed = await spans.pathsByStage(state);
  const result = await resultFiles(state, new Set([...changed.values()].flatMap((paths) => [...paths])));
  // With no branch, a person commits these files as they are now, so an edit to one outdates its proofs.
  const root = realPath(workingFolder(dir, state.location));
  const own = new Set(
    result?.source === 'checkpoints' ? result.files.map(({ path }) => join(root, path)) : [],
  );
  const report = await readReport(dir, (file) => !own.has(file));
  const nodes = [...state.progress.byPath.values()];
  const work = Object.fromEntries(
    nodes.map((node) => [node.path, workOf(state, node, changed.get(node.path))]),
  );
  const { description } = state.plan;
  return { proposal: { report, description, inputs: inputsOfTasks(state), work, result }, state };
}

function workOf(state: State, node: StageState, changed: Set<string> | undefined): StageWork {
  const { work, effect } = node.stage;
  return {
    task: work?.kind === 'prompt' && node.attempt ? taskText(state, node, work.text) : null,
    reply: replyOf(node),
    changes: changed?.size !== 0 || effect !== 'none',
    leftOut: [node, ...ancestorsOf(node)].some(
      (each) => each.attempt?.ending?.restore || (worktreeOf(each) && each.status !== 'passed'),
    ),
    acceptedChecks: [...new Set(node.approvedChecks.map(({ note }) => note))],
  };
}

function taskText(state: State, node: StageState, text: Template): string {
  const shown = (expression: Expression): string => {
    if (/^item\b/.test(expression.cel)) return '<item>';
    // Anything but a whole input may hold feedback, a local path or a piece of a secret.
    const name = inputsRead(expression).find((each) => sourceOf(expression).trim() === `inputs.${each}`);
    if (!name || SECRET_NAME.test(name)) return '…';
    const value = evaluate(expression, stageScope(state, node));
    return value.ok ? valueText(value.value) : '…';
  };
  return text.map((part) => (typeof part === 'string' ? part : shown(part))).join('');
}

function inputsOfTasks({ plan, inputs }: State): Proposal['inputs'] {
  const parts = [...walkStages(plan.stages)].flatMap(({ stage: { work } }) =>
    work?.kind === 'prompt' ? work.text : [],
  );
  const read = new Set(parts.flatMap((part) => (typeof part === 'string' ? [] : inputsRead(part))));
  return Object.entries(inputs)
    .filter(([name, value]) => read.has(name) && !SECRET_NAME.test(name) && value !== '')
    .map(([name, value]) => ({ name, value }));
}

function sourceOf({ cel, source }: Expression): string {
  return source ?? cel;
}

function inputsRead(expression: Expression): string[] {
  return sourceOf(expression).match(/(?<=\binputs\.)[\w-]+/g) ?? [];
}
