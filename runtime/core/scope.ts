// What the names in an expression stand for.
import type { Scope } from '../../compiler/expressions/evaluate';
import type { Values } from '../../compiler/plan';
import { artifactsFolder, attemptFolder } from './folders';
import { outputsOf, type StageState, type State } from './state';

export function runScope(state: State): Scope {
  return {
    inputs: state.inputs,
    run: { id: state.id },
    stages(id) {
      const node = state.progress.list.members.get(id);
      if (!node) return undefined;
      const { attempt, path, status } = node;
      const artifacts = attempt ? artifactsFolder(attemptFolder(state.dir, path, attempt.position)) : '';
      return {
        status,
        outputs: status === 'passed' ? outputsOf(node) : { ...defaultOutputs(node), ...node.overrides },
        artifacts,
      };
    },
  };
}

export function stageScope(state: State, node: StageState): Scope {
  return {
    ...runScope(state),
    stage: { path: node.path },
    attempt: node.attempt?.number,
    feedback: node.attempt?.feedback,
    outputs: outputsOf(node),
  };
}

function defaultOutputs({ stage }: StageState): Values {
  return Object.fromEntries(
    Object.entries(stage.outputs).flatMap(([name, field]) =>
      field.default === undefined ? [] : [[name, field.default]],
    ),
  );
}
