// What the names in an expression stand for. A stage sees the lists that it is in, and the nearest name wins.

import type { Result } from '../../../compiler/diagnostic';
import type { Scope } from '../../../compiler/expressions/evaluate';
import { renderData, renderValue } from '../../../compiler/expressions/evaluate';
import { doneBy } from '../../../compiler/kinds';
import type { ComputedField, Group, Json, Values } from '../../../compiler/plan';
import { checkField, resolveFields } from '../../../compiler/values/fields';
import { outputsOf, parentOf, replyOf } from '../stage-queries';
import type { StageList, StageState } from '../stage-state';
import type { State } from '../state';
import { artifactsFolder, attemptFolder } from './attempt-folder';
import { feedbackWithNotes } from './feedback';

export function runScope(state: State): Scope {
  const outside: Scope = {
    inputs: state.inputs,
    run: { id: state.id },
    sealer: state.sealer,
    stages: () => undefined,
  };
  return withList(state, outside, state.progress.list);
}

/** For a stage's own keys. */
export function stageScope(state: State, node: StageState): Scope {
  const parent = parentOf(node);
  return {
    ...(parent ? insideScope(state, parent) : runScope(state)),
    ...node.instance,
    stage: { path: node.path },
    attempt: node.attempt?.number,
    feedback: node.attempt ? feedbackWithNotes(node) : undefined,
    outputs: outputsOf(node),
  };
}

/** For what is inside a stage, and for a group's outputs. Another pipeline sees nothing of its caller. */
export function insideScope(state: State, node: StageState): Scope {
  const scope = stageScope(state, node);
  const inside = node.attempt?.inside;
  if (!inside || node.stage.work?.kind !== 'group') return scope;
  const { run, stage } = scope;
  const around: Scope = inside.inputs
    ? { inputs: inside.inputs, run, stage, sealer: state.sealer, stages: () => undefined }
    : scope;
  return withList(state, around, inside.list);
}

/** For what is read once the work is done. A group's gate sees its stages, unless they are another file's. */
export function gateScope(state: State, node: StageState): Scope {
  return node.attempt?.inside?.inputs ? stageScope(state, node) : insideScope(state, node);
}

function withList(state: State, around: Scope, { members }: StageList): Scope {
  const stages: Scope['stages'] = (id) => {
    const node = members.get(id);
    return node ? describe(state, node) : around.stages(id);
  };
  return { ...around, stages };
}

function describe(state: State, node: StageState): ReturnType<Scope['stages']> {
  const kind = node.stage.work?.kind;
  const instances =
    doneBy(node.stage) === 'instances' ? (node.attempt?.inside?.list.inOrder ?? []) : undefined;
  const last = (kind === 'repeat' && instances?.at(-1)) || node;
  const { attempt, path } = last;
  const results = instances && {
    length: instances.length,
    at: (index: number) => resultOf(instances[index]),
  };
  return {
    status: node.status,
    outputs: readableOutputs(node),
    artifacts: attempt ? artifactsFolder(attemptFolder(state.dir, path, attempt.position)) : '',
    reply: replyOf(last) ?? '',
    ...(results && { results }),
  };
}

function resultOf(node: StageState | undefined): Json | undefined {
  if (!node) return undefined;
  const { instance, status } = node;
  const item = instance?.item === undefined ? (instance?.index ?? null) : instance.item;
  return { item, status, outputs: readableOutputs(node) };
}

/** Those of a stage that did not pass are its defaults. */
export function readableOutputs(node: StageState): Values {
  if (node.status === 'passed') return outputsOf(node);
  const defaults = Object.entries(node.stage.outputs).flatMap(([name, field]) =>
    field.default === undefined ? [] : [[name, field.default]],
  );
  return { ...Object.fromEntries(defaults), ...node.overrides };
}

/** The outputs of a run or a group. */
export function computeOutputs(fields: Record<string, ComputedField>, scope: Scope): Result<Values> {
  const entries: [string, Json][] = [];
  for (const [name, field] of Object.entries(fields)) {
    const rendered = renderValue(field.value, scope);
    const checked = rendered.ok ? checkField(field, rendered.value) : rendered;
    if (!checked.ok) return { ok: false, message: `outputs.${name}: ${checked.message}` };
    entries.push([name, checked.value]);
  }
  return { ok: true, value: Object.fromEntries(entries) };
}

export function inputsFor(state: State, node: StageState, { call }: Group): Result<Values | null> {
  if (!call) return { ok: true, value: null };
  const given = renderData({ fields: call.with }, stageScope(state, node));
  if (!given.ok) return given;
  const inputs = resolveFields(call.inputs, { values: given.value as Values }, 'input');
  return inputs.ok ? inputs : { ok: false, message: inputs.messages.join(' ') };
}
