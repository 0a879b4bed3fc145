// What each kind of evidence and of work is like. Code asks these tables, and does not list kinds itself, so
// the type checker finds all that a new kind must say.

import type { Command, Evidence, Stage, Work } from './plan';
import { expressionText, templateText } from './plan-text';

/** Who gives a verdict, cheapest first. A gate asks them in this order. */
export const DECIDERS = ['expression', 'command', 'agent', 'person'] as const;
export type Decider = (typeof DECIDERS)[number];

export type EvidenceOf<K extends Evidence['kind']> = Extract<Evidence, { kind: K }>;

interface EvidenceTraits<E> {
  decidedBy: Decider;
  /** What its key holds in a pipeline. A command may also stand under `run` inside it. */
  takes: 'command' | 'expression' | 'agent' | 'sentence' | 'text';
  /** What a report shows of it: the command or expression as written, or the judge's name. */
  source(evidence: E, commandText: typeof commandSource): string | null;
  /** What `pawl plan` shows after that. */
  note?(evidence: E): string;
  /** What the editor offers, after a sentence with two placeholders. AGENT stands for the first agent. */
  snippet: [detail: string, text: string];
}

/** In the order in which messages and the editor list them. */
export const EVIDENCE_KINDS: { [K in Evidence['kind']]: EvidenceTraits<EvidenceOf<K>> } = {
  run: {
    decidedBy: 'command',
    takes: 'command',
    source: ({ command }, commandText) => commandText(command),
    snippet: ['A criterion that a command proves', 'run: ${3:npm test}'],
  },
  tests: {
    decidedBy: 'command',
    takes: 'command',
    source: ({ command }, commandText) => commandText(command),
    note: ({ match }) => (match ? ` (matching "${templateText(match)}")` : ''),
    snippet: [
      'A criterion that named tests prove',
      'tests:\n  run: ${3:node --test --test-reporter=junit --test-reporter-destination="\\$PAWL_REPORT"}\n  match: ${4:part of a name}',
    ],
  },
  expect: {
    decidedBy: 'expression',
    takes: 'expression',
    source: ({ expression }) => expressionText(expression),
    snippet: ['A criterion that an expression proves', 'expect: ${3:attempt < 3}'],
  },
  judge: {
    decidedBy: 'agent',
    takes: 'agent',
    source: ({ agent }) => agent.name,
    snippet: ['A criterion that an agent judges', 'judge: ${3:AGENT}'],
  },
  approve: {
    decidedBy: 'person',
    takes: 'sentence',
    source: () => null,
    note: ({ message }) => (message === null ? 'a person decides' : templateText(message)),
    snippet: ['A criterion that a person approves', 'approve: true'],
  },
};

/** A kind's name is also its key in a pipeline. */
export const EVIDENCE_KEYS = Object.keys(EVIDENCE_KINDS) as Evidence['kind'][];

export function evidenceTaking(value: EvidenceTraits<never>['takes']): Evidence['kind'][] {
  return EVIDENCE_KEYS.filter((kind) => EVIDENCE_KINDS[kind].takes === value);
}

export function evidenceDecidedBy(...deciders: Decider[]): Evidence['kind'][] {
  return EVIDENCE_KEYS.filter((kind) => deciders.includes(deciderOf(kind)));
}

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

export function sourceOf(evidence: Evidence): string | null {
  return traitsOf(evidence).source(evidence, commandSource);
}

export function traitsOf({ kind }: Evidence): EvidenceTraits<Evidence> {
  return EVIDENCE_KINDS[kind];
}

export function commandSource(command: Command): string {
  return 'script' in command ? command.script.trim() : command.argv.map(templateText).join(' ');
}

/** `gate` is a stage that has no work. */
export type StageKind = Work['kind'] | 'gate';

type Doer = 'nobody' | 'command' | 'agent' | 'person' | 'stages' | 'instances';

/** Who does each kind of work. A group's `stages` differ from each other, and a loop's `instances` are alike. */
export const DONE_BY: Record<StageKind, Doer> = {
  gate: 'nobody',
  run: 'command',
  prompt: 'agent',
  ask: 'person',
  group: 'stages',
  'for-each': 'instances',
  repeat: 'instances',
};

export function workDoneBy(doer: Doer): StageKind[] {
  return (Object.keys(DONE_BY) as StageKind[]).filter((kind) => DONE_BY[kind] === doer);
}

export const PROMPT_KEYS = [...workDoneBy('agent'), 'prompt-file'];

export function kindOf({ work }: Stage): StageKind {
  return work?.kind ?? 'gate';
}

export function doneBy(stage: Stage): Doer {
  return DONE_BY[kindOf(stage)];
}

/** Whether the work starts a process, which may change files and have effects. */
export function isProcess(kind: StageKind): boolean {
  return DONE_BY[kind] === 'command' || DONE_BY[kind] === 'agent';
}

export function hasInstances(kind: StageKind): boolean {
  return DONE_BY[kind] === 'instances';
}

export function holdsStages(kind: StageKind): boolean {
  return DONE_BY[kind] === 'stages' || hasInstances(kind);
}
