// Every place in a file where a command is written.
import { withGroups } from '../emit/context';
import type { Draft, StageDraft } from '../emit/draft';
import { emitSettings } from '../emit/settings';
import { evidenceTaking, workDoneBy } from '../kinds';
import { memoizeWeakly } from '../memoize';
import { Report } from '../reporting/report';
import { child, entries, type Mapping, type Node } from '../yaml/tree';

export interface WrittenCommand {
  /** A script, or a list. */
  node: Node;
  role: 'work' | 'probe' | 'check' | 'tests' | 'hook';
  /** Undefined for a hook, and for the setup of a worktree. */
  stage: StageDraft | undefined;
  criterion?: Mapping;
  /** Null is bash, as in the plan. */
  shell: string[] | null;
}

/** Cached, since several rules list a draft's commands once it is complete. */
export const commandsOf = memoizeWeakly<Draft, readonly WrittenCommand[]>(list);

function list({ node: pipeline, stages, report }: Draft): WrittenCommand[] {
  const found: WrittenCommand[] = [];
  const add = (node: Node | undefined, rest: Omit<WrittenCommand, 'node'>): void => {
    if (node?.kind === 'scalar' || node?.kind === 'list') found.push({ node, ...rest });
  };
  // A throwaway report, since errors in the defaults have been reported already.
  const defaults = emitSettings(child(pipeline, 'defaults'), new Report(report.source));
  const hooks = entries(child(pipeline, 'hooks')).map(({ value }) => value);
  for (const hook of [...hooks, child(child(pipeline, 'isolation'), 'setup')])
    add(hook, { role: 'hook', stage: undefined, shell: defaults.shell ?? null });
  for (const stage of stages) {
    const { shell } = stage.stage;
    for (const key of workDoneBy('command')) add(child(stage.node, key), { role: 'work', stage, shell });
    add(child(stage.node, 'probe'), { role: 'probe', stage, shell });
    for (const { node: criterion } of stage.criteria) {
      for (const key of evidenceTaking('command')) {
        const [written, role] = [child(criterion, key), key === 'tests' ? key : 'check'] as const;
        add(child(written, 'run') ?? written, { role, stage, criterion, shell });
      }
    }
  }
  return found;
}

/** The variables that the file sets for a command: its own, those of the groups around it, and secrets. */
export function variablesOf({ stage }: WrittenCommand, { node, policy }: Draft): Set<string> {
  const holders = [node, ...withGroups(stage?.declaration).map((around) => around.node)];
  return new Set([
    ...holders.flatMap((holder) => entries(child(holder, 'env'))).map(({ key }) => key.text),
    ...policy.secrets,
    ...(stage?.stage.secrets ?? []),
  ]);
}
