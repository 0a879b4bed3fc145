// Why an agent could not do its turn, with the fix.

import { PRESETS } from '../../../compiler/presets';
import type { AgentSettings } from '../../core/actions';
import type { Failure, Limit } from '../../core/event-fields';
import { explainExit } from '../processes/exit';
import type { Exit } from '../processes/launcher';
import { type Cause, causeOf, saidIn } from './causes';
import { limitEnd } from './limit-end';
import { profileOf } from './profiles';

/** EX_TEMPFAIL of sysexits.h. */
export const LIMIT_EXIT_CODE = 75;
export const LONGEST_MESSAGE = 1500;

/** A fault that Pawl itself has found and worded. */
export class AgentError extends Error {}

/** Whether a person or a wait will mend the error. */
export function isTransient(settings: AgentSettings, error: unknown): boolean {
  return !(error instanceof AgentError) && causeFor(settings, error) !== undefined;
}

export function cannotStart({ name, preset }: AgentSettings, cause: string): Failure {
  const install = preset ? ` It comes with ${PRESETS[preset].install}.` : '';
  return {
    kind: 'error',
    message: `The agent ${name} could not start: ${cause.replace(/\.?$/, '.')}${install}`,
  };
}

/** For an error that the agent answered with. Only one that it met in the middle of its work is worth a retry. */
export function explainError(settings: AgentSettings, error: unknown, working: boolean): Failure {
  const known = knownFailure(settings, error, true);
  if (known) return known;
  const { name } = settings;
  return working
    ? { kind: 'work', message: `The agent ${name} failed: ${saidIn(error)}` }
    : {
        kind: 'error',
        message: `The agent ${name} could not open a conversation. "pawl doctor" checks it. It said: ${saidIn(error)}`,
      };
}

/** Like `explainError`, for `pawl doctor`, where there is nothing to resume. */
export function explainOpening(settings: AgentSettings, error: unknown): string {
  return (
    knownFailure(settings, error, false)?.message ??
    `The agent ${settings.name} could not open a conversation. Check that it works by itself. It said: ${saidIn(error)}`
  ).slice(0, LONGEST_MESSAGE);
}

/** For an agent that left before it had opened a conversation. */
export function explainHangUp({ name }: AgentSettings, exit: Exit): string {
  return `${explainLeaving(name, exit, null)} It had not opened a conversation: check that its command works by itself.`;
}

export function explainLeaving(name: string, exit: Exit, timeoutMs: number | null): string {
  return exit.kind === 'cancelled'
    ? `The agent ${name} closed its output.`
    : explainExit(`The agent ${name}`, exit, timeoutMs);
}

/** A sentence to add, if the agent printed a line that was no message. */
export function explainNoise(line: string | undefined): string {
  return line === undefined
    ? ''
    : ` It printed ${JSON.stringify(line.slice(0, 200))}, which is not the Agent Client Protocol. For a program that reads a prompt, set "protocol: stdin".`;
}

/** For a `stdin` agent that exited with the code for "try again later". `output` is the end of what it printed. */
export function explainLimitExit({ name }: AgentSettings, output: string): Failure {
  const said = output.trim().split('\n').slice(-3).join(' ');
  return {
    kind: 'error',
    message: `The agent ${name} is at a limit: it exited with code ${LIMIT_EXIT_CODE}.${said && ` It said: ${said}`}`,
    limit: limitIn(said),
  };
}

export function explainLogin({ name, preset }: AgentSettings): string {
  return `The agent ${name} needs a login. ${preset ? PRESETS[preset].login : 'Log in with its own command.'}`;
}

function causeFor(settings: AgentSettings, error: unknown): Cause | undefined {
  return profileOf(settings).causeOf?.(error) ?? causeOf(error);
}

function knownFailure(settings: AgentSettings, error: unknown, inRun: boolean): Failure | undefined {
  const { name } = settings;
  if (error instanceof AgentError) return { kind: 'error', message: `The agent ${name} ${error.message}` };
  const cause = causeFor(settings, error);
  if (!cause) return undefined;
  const said = saidIn(error);
  const resume = inRun ? ' Then resume.' : '';
  const what = {
    limit: `The agent ${name} is at a rate limit or a usage limit.`,
    outage: `The agent ${name} got no answer from its model, which is overloaded or out of reach.`,
    billing: `The agent ${name} has no credit left. Add some to its account.${resume}`,
    account: `The agent ${name} may not use its model. Check its account and the model's name.${resume}`,
    login: `${explainLogin(settings)}${resume}`,
  }[cause];
  return {
    kind: 'error',
    message: `${what} It said: ${said}`,
    ...((cause === 'limit' || cause === 'outage') && { limit: limitIn(said) }),
  };
}

function limitIn(said: string): Limit {
  const until = limitEnd(said, Date.now());
  return until === undefined ? {} : { until };
}
