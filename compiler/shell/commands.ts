// Every place in a file where a command is written, and the shell that runs it.
import { basename } from 'node:path';
import { type Draft, type StageDraft, withGroups } from '../emit/draft';
import { defaultShell } from '../emit/settings';
import { slotsIn } from '../expressions/split';
import type { Source } from '../files/source';
import { evidenceTaking, workDoneBy } from '../kinds';
import { memoizeWeakly } from '../memoize';
import { Report } from '../reporting/report';
import { child, entries, type Node, type Scalar, scalars } from '../yaml/tree';

export interface WrittenCommand {
  /** A script, or a list. */
  node: Node;
  role: 'work' | 'probe' | 'check' | 'tests' | 'hook';
  /** Undefined for a hook, and for the setup of a worktree. */
  stage: StageDraft | undefined;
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
  const byDefault = defaultShell(child(pipeline, 'defaults'), new Report(report.source));
  const hooks = entries(child(pipeline, 'hooks')).map(({ value }) => value);
  for (const hook of [...hooks, child(child(pipeline, 'isolation'), 'setup')])
    add(hook, { role: 'hook', stage: undefined, shell: byDefault ?? null });
  for (const stage of stages) {
    const { shell } = stage.stage;
    for (const key of workDoneBy('command')) add(child(stage.node, key), { role: 'work', stage, shell });
    add(child(stage.node, 'probe'), { role: 'probe', stage, shell });
    for (const { node: criterion } of stage.criteria) {
      for (const key of evidenceTaking('command')) {
        const [written, role] = [child(criterion, key), key === 'tests' ? key : 'check'] as const;
        add(child(written, 'run') ?? written, { role, stage, shell });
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

export type Dialect = 'bash' | 'sh';

/** Undefined for a shell with another language, such as Python or PowerShell. */
export function dialectOf(shell: string[] | null): Dialect | undefined {
  const name = basename(shell?.[0] ?? 'bash').replace(/\.exe$/i, '');
  if (name === 'bash') return 'bash';
  return ['sh', 'dash', 'ash'].includes(name) ? 'sh' : undefined;
}

/** The script in a list such as `[sh, -c, SCRIPT]`, also behind a program that starts the shell. */
export function scriptInList(node: Node | undefined): Scalar | undefined {
  const words = node?.kind === 'list' ? scalars(node) : [];
  const shell = words.findIndex(({ text }) => dialectOf([text]));
  const flag = words.findIndex(({ text }, index) => index > shell && /^-[a-z]*c$/.test(text));
  return shell < 0 || flag < 0 ? undefined : words[flag + 1];
}

/** Whether the shell is started so that the first command to fail ends the script. */
export function stopsAtFailure(shell: string[] | null): boolean {
  return (
    !shell || shell.slice(1).some((word) => word === 'errexit' || (/^-\w+$/.test(word) && word.includes('e')))
  );
}

/** A script for sh or bash, and where it is written. */
export interface Script {
  source: Source;
  node: Scalar;
  dialect: Dialect;
  stopsAtFailure: boolean;
  /** Whether the pipeline or Pawl sets this variable for it. */
  isSet(name: string): boolean;
}

/** The sh and bash scripts, each once despite aliases. Those with an expression have an error, and are left out. */
export function scriptsOf(drafts: Draft[]): Script[] {
  const scripts = new Map<Scalar, Script>();
  for (const draft of drafts) {
    for (const written of commandsOf(draft)) {
      const { node, shell } = written;
      const dialect = dialectOf(shell);
      if (node.kind !== 'scalar' || !dialect || scripts.has(node)) continue;
      if (slotsIn(node.text).length > 0) continue;
      scripts.set(node, {
        source: draft.report.source,
        node,
        dialect,
        stopsAtFailure: stopsAtFailure(shell),
        isSet: (name) => name.startsWith('PAWL_') || variablesOf(written, draft).has(name),
      });
    }
  }
  return [...scripts.values()];
}
