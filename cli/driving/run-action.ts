import { isatty } from 'node:tty';
import { PawlError } from '../../runtime/errors';
import { type Decision, decideRun } from '../../runtime/operations/record-decision';
import type { Sharing } from '../../runtime/owner/drive-run';
import type { Reviewed } from '../../runtime/owner/files/shown-files';
import type { Observer } from '../../runtime/progress';
import type { RunSummary, Via } from '../../runtime/summary';
import { type ResumeChoices, recompile } from './resume-options';

export interface DriveOptions extends Sharing {
  observer: Observer;
  signal: AbortSignal;
  attended: boolean;
}

/** Starts or continues a run, until it ends or needs a person. */
export type RunAction = (options: DriveOptions) => Promise<RunSummary>;

/** The command that makes this decision, without the run's id. */
function commandFor(decision: Decision): [name: string, ...flags: string[]] {
  const flag = (name: string, value: string | undefined): string[] =>
    value === undefined ? [] : [name, value];
  const values = Object.entries(('text' in decision && decision.text) || {});
  const content = [
    ...values.flatMap(([name, text]) => ['-i', `${name}=${text}`]),
    ...flag('-m', 'comment' in decision ? decision.comment : undefined),
  ];
  const { kind, request, stage, by } = decision;
  const command: [string, ...string[]] =
    kind === 'done' || kind === 'redo' ? ['resolve', `--${kind}`] : [kind];
  return [
    ...command,
    ...content,
    ...flag('--request', request),
    ...flag('--stage', stage),
    ...flag('--by', by),
  ];
}

function source(): Via {
  if (process.env.PAWL_FROM_EDITOR) return 'editor';
  return [0, 1, 2].some(isatty) ? 'terminal' : 'script';
}

export function decisionAction(
  dir: string,
  decision: Decision,
  choices: ResumeChoices,
  resume: boolean,
  reviewed?: Reviewed,
): RunAction {
  const { request } = decision;
  const approved = request && reviewed ? { request, reviewed } : undefined;
  return (options) =>
    decideRun(
      dir,
      { ...decision, via: source() },
      { resume, compile: recompile, approved, ...choices, ...options },
    ).catch((error: unknown) => {
      // A refused decision is not recorded, so suggest the same decision with the new flag, not `resume`.
      const [name, ...flags] = commandFor(
        approved ? { ...decision, request: `${request}@${reviewed}` } : decision,
      );
      for (const { args } of error instanceof PawlError && error.kind === 'refused' ? error.next : []) {
        if (args[0] !== 'resume') continue;
        args[0] = name;
        args.push(...flags);
      }
      throw error;
    });
}
