// Starts an agent, gives it one message, and ends it once it has answered.
import { resolve } from 'node:path';
import type { Job, Turn } from '../../core/actions';
import type { Failure } from '../../core/event-fields';
import { artifactsFolder } from '../../core/render/attempt-folder';
import { agentLogFile } from '../../store/layout';
import { sleep } from '../../system/timers';
import type { Commands, Outcome } from '../commands';
import { jobLog, runJob } from '../job';
import { exitedWith } from '../processes/exit';
import type { Streams } from '../processes/spawn';
import type { AgentListener } from '../runner';
import { MaskedLog } from '../secrets/masked-log';
import { AcpTurn, type TurnResult } from './acp-turn';
import {
  cannotStart,
  explainHangUp,
  explainLeaving,
  explainLimitExit,
  explainNoise,
  LIMIT_EXIT_CODE,
  LONGEST_MESSAGE,
} from './errors';
import { profileOf } from './profiles';

/** Time for an agent to save its conversation, since some never leave by themselves. */
const EXIT_GRACE_MS = 1000;

/** Once the talk is over, however it ended, closes the agent's input, and then has it ended through `over`. */
export async function endAfterTurn(
  talk: Promise<unknown>,
  { stdin }: Streams,
  over: AbortController,
): Promise<void> {
  await Promise.allSettled([talk]);
  stdin.end();
  await sleep(EXIT_GRACE_MS, over.signal);
  over.abort();
}

const LONGEST_REPLY = 8 * 1024 * 1024;

export interface TurnOptions {
  /** The criterion whose log has the transcript, or null for the work's. */
  criterion: string | null;
  variables?: Record<string, string>;
  listener: AgentListener;
}

/** Undefined if it was stopped before its end. */
export async function takeTurn(
  commands: Commands,
  turn: Turn,
  options: TurnOptions,
  signal: AbortSignal,
): Promise<TurnResult | undefined> {
  const log = jobLog(commands, turn.job, options.criterion);
  try {
    const result = await (turn.agent.protocol === 'acp' ? overProtocol : overStdin)(
      commands,
      turn,
      options,
      log,
      signal,
    );
    if (!result || 'reply' in result) return result;
    // Cut only once masked, since half a secret would not be found.
    const shown = (text: string): string => commands.secrets.mask(text).slice(0, LONGEST_MESSAGE);
    if ('lost' in result) return { lost: shown(result.lost) };
    const { message, output } = result.failure;
    return {
      failure: {
        ...result.failure,
        message: shown(message),
        output: output && commands.secrets.mask(output),
      },
    };
  } finally {
    log.close();
  }
}

async function overProtocol(
  commands: Commands,
  turn: Turn,
  options: TurnOptions,
  log: MaskedLog,
  signal: AbortSignal,
): Promise<TurnResult | undefined> {
  const { job, agent } = turn;
  const cwd = resolve(commands.directory, job.cwd);
  const artifacts = artifactsFolder(commands.attemptFolder(job));
  const mask = (text: string): string => commands.secrets.mask(text);
  const unsealed = { ...turn, agent: commands.secrets.unseal(agent) };
  const acpTurn = new AcpTurn(unsealed, { cwd, artifacts }, log, options.listener, mask);
  const over = new AbortController();
  let held: Promise<TurnResult | undefined> | undefined;
  let answered: TurnResult | undefined;
  const talk = (streams: Streams): void => {
    held = acpTurn.run(streams, signal);
    const noted = held.then((result) => {
      // An agent that is being ended may still answer, and that says nothing of its work.
      if (!signal.aborted) answered = result;
    });
    void endAfterTurn(noted, streams, over);
  };
  const role = {
    ...options,
    variables: {
      ...options.variables,
      ...profileOf(agent).variables?.(environmentOf(commands, job), agent.permissions),
    },
    talk,
    log: new MaskedLog(agentLogFile(commands.attemptFolder(job)), commands.secrets.masker(), () => {}),
  };
  const outcome = await runJob(commands, job, role, AbortSignal.any([signal, over.signal])).finally(() =>
    over.abort(),
  );
  if (signal.aborted) return answered && 'reply' in answered ? answered : undefined;
  // What it sent just before it left may still be on its way.
  const result = outcome.exit.kind === 'timed-out' ? undefined : await held;
  const noise = explainNoise(acpTurn.nonProtocolLine && mask(acpTurn.nonProtocolLine));
  if (result && !('failure' in result)) return result;
  const failure = result?.failure ?? explainEnd(turn, outcome, acpTurn.working);
  return {
    failure: { output: outcome.tail, ...failure, message: failure.message + (acpTurn.working ? '' : noise) },
  };
}

async function overStdin(
  commands: Commands,
  turn: Turn,
  options: TurnOptions,
  log: MaskedLog,
  signal: AbortSignal,
): Promise<TurnResult | undefined> {
  let reply = '';
  let read: Promise<unknown> | undefined;
  const talk = ({ stdin, stdout }: Streams): void => {
    stdin.end(`${turn.message}\n`);
    read = new Promise((done) => stdout.on('close', done));
    stdout.setEncoding('utf8').on('data', (text: string) => {
      reply = (reply + text).slice(-LONGEST_REPLY);
      log.write(Buffer.from(text));
    });
  };
  const outcome = await runJob(commands, turn.job, { ...options, talk }, signal);
  await read;
  if (outcome.exit.kind === 'cancelled') return undefined;
  if (exitedWith(outcome.exit, LIMIT_EXIT_CODE))
    return { failure: explainLimitExit(turn.agent, outcome.tail.trim() || commands.secrets.mask(reply)) };
  return exitedWith(outcome.exit, 0)
    ? { reply }
    : { failure: { output: outcome.tail, ...explainEnd(turn, outcome, true) } };
}

function environmentOf(
  { shared: { environment, secrets } }: Commands,
  { container, env }: Job,
): Record<string, string> {
  return { ...(container === null && environment), ...secrets.unseal(env) };
}

/** For an agent that ended, or was ended, before it had answered. */
function explainEnd({ agent, job }: Turn, { exit }: Outcome, working: boolean): Failure {
  if (exit.kind === 'not-started') return cannotStart(agent, exit.message);
  const how = explainLeaving(agent.name, exit, job.timeoutMs);
  if (exit.kind === 'timed-out' || agent.protocol === 'stdin') return { kind: 'work', message: how };
  return working
    ? { kind: 'work', message: `${how} It had not finished its answer.` }
    : { kind: 'error', message: explainHangUp(agent, exit) };
}
