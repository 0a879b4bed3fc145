// What a person can do with a run now. Lenses and the palette both ask here, so they agree.
import type { Request, RequestTarget, RunCommand, RunSummary, RunTarget } from '../protocol';

export interface Action {
  command: RunCommand;
  title: string;
  target: RunTarget | RequestTarget;
}

type Verb = Omit<Action, 'target'>;

const ON_RUN: (Verb & { applies: (run: RunSummary) => boolean })[] = [
  {
    command: 'pawl.resume',
    title: 'Resume',
    // A run that waits for a person goes on through their decision.
    applies: ({ status, waiting }) =>
      status === 'waiting' ? waiting.length === 0 : status !== 'passed' && status !== 'running',
  },
  {
    command: 'pawl.cancel',
    title: 'Cancel',
    applies: ({ status }) => status === 'running' || status === 'waiting',
  },
  {
    command: 'pawl.logs',
    title: 'Logs',
    applies: ({ stages }) => stages.some(({ attempts }) => attempts > 0),
  },
];

const ON_REQUEST: Record<Request['kind'], Verb[]> = {
  approval: [
    { command: 'pawl.approve', title: 'Approve' },
    { command: 'pawl.reject', title: 'Reject' },
  ],
  permission: [
    { command: 'pawl.approve', title: 'Allow' },
    { command: 'pawl.reject', title: 'Refuse' },
  ],
  question: [{ command: 'pawl.answer', title: 'Answer' }],
  'in-doubt': [{ command: 'pawl.resolve', title: 'Resolve' }],
};

export function actionsOf(summary: RunSummary): Action[] {
  const { run } = targetOf(summary);
  return [
    ...summary.waiting.flatMap((request) =>
      ON_REQUEST[request.kind].map((verb) => ({ ...verb, target: { run, stage: request.stage, request } })),
    ),
    ...ON_RUN.filter(({ applies }) => applies(summary)).map(({ command, title }) => ({
      command,
      title,
      target: { run },
    })),
  ];
}

export function targetOf({ id, name, status, pipeline, workspace, dir, started }: RunSummary): RunTarget {
  return { run: { id, name, status, pipeline, workspace, dir, started } };
}
