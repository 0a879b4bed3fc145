// Why an agent could not do its turn, with the fix.
import { PRESETS } from '../../../compiler/presets';
import type { AgentSettings } from '../../core/actions';
import type { Failure } from '../../core/events';
import { messageOf } from '../../errors';

const AUTH_REQUIRED = -32000;

/** A fault that Pawl itself has found and worded. */
export class AgentFault extends Error {}

export function needsPerson(error: unknown): boolean {
  return (error as { code?: number }).code === AUTH_REQUIRED;
}

export function cannotStart({ name, preset }: AgentSettings, cause: string): Failure {
  const install = preset ? ` It comes with ${PRESETS[preset].install}.` : '';
  return {
    kind: 'error',
    message: `The agent ${name} could not start: ${cause.replace(/\.?$/, '.')}${install}`,
  };
}

/** For an error that the agent answered with. Only one that it met in the middle of its work is worth a retry. */
export function explainError({ name, preset }: AgentSettings, error: unknown, working: boolean): Failure {
  if (error instanceof AgentFault) return { kind: 'error', message: `The agent ${name} ${error.message}` };
  const { code, data } = error as { code?: number; data?: unknown };
  const said = [messageOf(error), data && JSON.stringify(data)].filter(Boolean).join(' ').slice(0, 1000);
  if (
    code === 429 ||
    /\b429\b|rate.?limit|too many requests|quota|resource.exhausted|usage limit/i.test(said)
  ) {
    return {
      kind: 'error',
      message: `The agent ${name} is over its rate limit or quota. Wait, or raise it, and resume. It said: ${said}`,
    };
  }
  if (needsPerson(error) || /\b401\b|unauthori[sz]ed|api.?key|authenticat/i.test(said)) {
    const fix = preset ? PRESETS[preset].login : 'Log in with its own command.';
    return {
      kind: 'error',
      message: `The agent ${name} needs a login. ${fix} Then resume. It said: ${said}`,
    };
  }
  return working
    ? { kind: 'work', message: `The agent ${name} failed: ${said}` }
    : {
        kind: 'error',
        message: `The agent ${name} could not open a conversation. "pawl doctor" checks it. It said: ${said}`,
      };
}
