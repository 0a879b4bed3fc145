// What a plan will start on this machine, as far as that can be told before it runs.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Result } from '../../../compiler/diagnostic';
import { renderData, renderText, type Scope } from '../../../compiler/expressions/evaluate';
import type { Agent, Fields, Plan, Stage, Template, Values } from '../../../compiler/plan';
import { agentsOf, innerStages, workAndEvidence } from '../../../compiler/stage-walk';
import { stagesOnWorkers } from '../../runner/temporal/settings';

/** Where a stage's commands start. */
interface Surroundings {
  scope: Scope;
  env: Record<string, string>;
  cwd: string;
}

export interface Needs {
  /** Each agent once, with the first stage that names it. */
  agents: (Surroundings & { agent: Agent })[];
  /** Each shell that is named for scripts outside containers, by its program. */
  shells: Map<string, Surroundings>;
  /** The first stage with a container. */
  contained: string | undefined;
}

export function needsOf(plan: Plan | undefined, workspace: string): Needs {
  const needs: Needs = { agents: [], shells: new Map(), contained: undefined };
  if (!plan) return needs;
  const seen = new Set<string>();
  const elsewhere = stagesOnWorkers(plan.stages);

  function visit(stage: Stage, prefix: string, outer: Surroundings, inContainer: boolean): void {
    if (elsewhere.has(stage)) return;
    const { work, probe, shell, container } = stage;
    const path = prefix + stage.id;
    const here = enter(stage, { ...outer, scope: { ...outer.scope, stage: { path } } }, workspace);
    const parts = workAndEvidence(stage);
    for (const agent of agentsOf(stage)) {
      const key = JSON.stringify(agent);
      if (!seen.has(key)) needs.agents.push({ ...here, agent });
      seen.add(key);
    }
    if (container) needs.contained ??= path;
    const contained = inContainer || container !== null;
    const commands = [probe, ...parts.map((part) => ('command' in part ? part.command : null))];
    if (shell?.[0] && !contained && commands.some((command) => command && 'script' in command))
      needs.shells.set(shell[0], here);
    const group = work?.kind === 'group' ? work : undefined;
    const inputs = group?.call
      ? {
          ...defaultsOf(group.call.inputs, Object.keys(group.call.with)),
          ...known(group.call.with, (value) => renderData(value, here.scope)),
        }
      : here.scope.inputs;
    for (const inner of innerStages(stage))
      visit(inner, group ? `${path}/` : prefix, { ...here, scope: { ...here.scope, inputs } }, contained);
  }

  const scope: Scope = {
    inputs: defaultsOf(plan.inputs, []),
    run: { id: 'doctor' },
    attempt: 1,
    feedback: '',
    stages: () => undefined,
  };
  const top = { scope, env: {}, cwd: workspace };
  if (plan.hooks.shell?.[0]) needs.shells.set(plan.hooks.shell[0], top);
  for (const stage of plan.stages) visit(stage, '', top, false);
  return needs;
}

/** A variable or a folder that only a run will have is left out. */
function enter({ env, cwd }: Stage, outer: Surroundings, workspace: string): Surroundings {
  const { scope } = outer;
  const text = (template: Template): Result<string> => renderText(template, scope);
  const written = cwd && text(cwd);
  const folder = written?.ok ? resolve(workspace, written.value) : outer.cwd;
  return { scope, env: { ...outer.env, ...known(env, text) }, cwd: existsSync(folder) ? folder : outer.cwd };
}

function known<From, To>(map: Record<string, From>, render: (from: From) => Result<To>): Record<string, To> {
  return Object.fromEntries(
    Object.entries(map).flatMap(([name, from]) => {
      const result = render(from);
      return result.ok ? [[name, result.value]] : [];
    }),
  );
}

function defaultsOf(fields: Fields, except: string[]): Values {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, field]) =>
      field.default === undefined || except.includes(name) ? [] : [[name, field.default]],
    ),
  );
}
