// What an agent sends to its hook.
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { quote } from '../../../compiler/reporting/wording';
import { messageOf, type PawlError } from '../../../runtime/errors';
import { refusal } from '../../failure';
import { CHAT_AGENTS } from '../agents';

const INPUT_MS = 30_000;

export interface HookInput {
  /** A person has sent a prompt, or the agent wants to stop. */
  event: 'prompt' | 'stop';
  cwd: string | undefined;
  chat: string;
  /** Whether a hook has already refused a stop in this turn. */
  continued: boolean;
  fromCopilot: boolean;
}

function badInput(cause: string): PawlError {
  return refusal('usage', `--hook reads an agent's JSON object on standard input, but ${cause}`);
}

export async function readHookInput(): Promise<HookInput> {
  if (process.stdin.isTTY) throw badInput('that is a terminal. To check by hand, run "pawl check --all".');
  const sent = await text(addAbortSignal(AbortSignal.timeout(INPUT_MS), process.stdin)).catch((error) => {
    throw badInput(`that was not read to its end: ${messageOf(error)}`);
  });
  const fields = objectIn(sent);
  const { cwd, session_id, sessionId, stop_hook_active } = fields;
  if (cwd !== undefined && typeof cwd !== 'string') throw badInput('its "cwd" is not text.');
  return {
    event: eventOf(fields),
    cwd,
    chat: String(session_id ?? sessionId ?? ''),
    continued: stop_hook_active === true,
    fromCopilot: 'sessionId' in fields || 'stop_reason' in fields,
  };
}

function objectIn(sent: string): Record<string, unknown> {
  if (sent.trim() === '') throw badInput('that is empty.');
  let value: unknown;
  try {
    value = JSON.parse(sent);
  } catch (error) {
    throw badInput(`that is not JSON: ${messageOf(error)}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw badInput('that is no object.');
  return value as Record<string, unknown>;
}

function eventOf({ hook_event_name: name, prompt }: Record<string, unknown>): HookInput['event'] {
  // Copilot does not name the event.
  if (name === undefined) return prompt === undefined ? 'stop' : 'prompt';
  for (const { events } of Object.values(CHAT_AGENTS)) {
    if (name === events.prompt) return 'prompt';
    if (name === events.stop) return 'stop';
  }
  throw badInput(`its event is ${quote(String(name))}. Use it only for the events that "pawl setup" writes.`);
}
