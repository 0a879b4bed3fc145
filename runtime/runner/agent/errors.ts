// Why an agent could not do its turn, with the fix.

import { PRESETS } from '../../../compiler/presets';
import type { AgentSettings } from '../../core/actions';
import type { Failure } from '../../core/events';
import { messageOf } from '../../errors';
import { explainExit } from '../processes/exit';
import type { Exit } from '../processes/launcher';

const AUTH_REQUIRED = -32000;
export const LONGEST_MESSAGE = 1500;

/** A fault that Pawl itself has found and worded. */
export class AgentError extends Error {}

/** Whether a login or a wait will mend the error. */
export function isTransient(error: unknown): boolean {
  return !(error instanceof AgentError) && (isRateLimit(error) || needsLogin(error));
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
  const known = knownCause(settings, error, true);
  if (known) return { kind: 'error', message: known };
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
    knownCause(settings, error, false) ??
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

function knownCause({ name, preset }: AgentSettings, error: unknown, inRun: boolean): string | undefined {
  if (error instanceof AgentError) return `The agent ${name} ${error.message}`;
  const said = saidIn(error);
  if (isRateLimit(error))
    return `The agent ${name} is over its rate limit or quota. Wait, or raise it${inRun ? ', and resume' : ''}. It said: ${said}`;
  if (!needsLogin(error)) return undefined;
  const fix = preset ? PRESETS[preset].login : 'Log in with its own command.';
  return `The agent ${name} needs a login. ${fix}${inRun ? ' Then resume.' : ''} It said: ${said}`;
}

function isRateLimit(error: unknown): boolean {
  return (
    (error as { code?: number }).code === 429 ||
    /\b429\b|rate.?limit|too many requests|quota|resource.exhausted|usage limit/i.test(saidIn(error))
  );
}

function needsLogin(error: unknown): boolean {
  return (
    (error as { code?: number }).code === AUTH_REQUIRED ||
    /\b401\b|unauthori[sz]ed|api.?key|authenticat/i.test(saidIn(error))
  );
}

function saidIn(error: unknown): string {
  const { data } = error as { data?: unknown };
  return [messageOf(error), data && JSON.stringify(data)].filter(Boolean).join(' ');
}
