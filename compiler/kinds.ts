// What each kind of evidence and of work is like. Code asks these tables, and does not list kinds itself, so
// the type checker finds all that a new kind must say.

import type { Command, Evidence, Stage, Template, Work } from './plan';

/** Who gives a verdict, cheapest first. A gate asks them in this order. */
export const DECIDERS = ['expression', 'command', 'agent', 'person'] as const;
export type Decider = (typeof DECIDERS)[number];

export type EvidenceOf<K extends Evidence['kind']> = Extract<Evidence, { kind: K }>;

interface EvidenceTraits<E> {
  decidedBy: Decider;
  /** What a report shows of it: the command or expression as written, or the judge's name. */
  source(evidence: E): string | null;
}

export const EVIDENCE_KINDS: { [K in Evidence['kind']]: EvidenceTraits<EvidenceOf<K>> } = {
  expect: { decidedBy: 'expression', source: ({ expression }) => expression.source ?? expression.cel },
  run: { decidedBy: 'command', source: ({ command }) => commandSource(command) },
  tests: { decidedBy: 'command', source: ({ command }) => commandSource(command) },
  judge: { decidedBy: 'agent', source: ({ agent }) => agent.name },
  approve: { decidedBy: 'person', source: () => null },
};

export function deciderOf(kind: Evidence['kind']): Decider {
  return EVIDENCE_KINDS[kind].decidedBy;
}

/** Whether it is checked with neither a model nor a person. */
export function isByMachine(kind: Evidence['kind']): boolean {
  return deciderOf(kind) === 'expression' || deciderOf(kind) === 'command';
}

/** Whether checking it starts a process. */
export function startsProcess(kind: Evidence['kind']): boolean {
  return deciderOf(kind) === 'command' || deciderOf(kind) === 'agent';
}

export function sourceOf<K extends Evidence['kind']>(evidence: EvidenceOf<K> & { kind: K }): string | null {
  return EVIDENCE_KINDS[evidence.kind as K].source(evidence);
}

function commandSource(command: Command): string {
  const word = (template: Template): string =>
    template.map((part) => (typeof part === 'string' ? part : `\${{ ${part.source ?? part.cel} }}`)).join('');
  return 'script' in command ? command.script.trim() : command.argv.map(word).join(' ');
}

/** `gate` is a stage that has no work. */
export type StageKind = Work['kind'] | 'gate';

/** Who does each kind of work. A group's `stages` differ from each other, and a loop's `instances` are alike. */
export const DONE_BY: Record<StageKind, 'nobody' | 'command' | 'agent' | 'person' | 'stages' | 'instances'> =
  {
    gate: 'nobody',
    run: 'command',
    prompt: 'agent',
    ask: 'person',
    group: 'stages',
    'for-each': 'instances',
    repeat: 'instances',
  };

export function kindOf({ work }: Stage): StageKind {
  return work?.kind ?? 'gate';
}

export function doneBy(stage: Stage): (typeof DONE_BY)[StageKind] {
  return DONE_BY[kindOf(stage)];
}
