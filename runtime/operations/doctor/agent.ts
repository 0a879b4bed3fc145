// Starts an agent, opens a conversation and ends it. It is never sent a prompt, so this costs nothing.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentSettings } from '../../core/actions';
import { renderAgent } from '../../core/render/job';
import {
  cannotStart,
  explainHangUp,
  explainLogin,
  explainNoise,
  explainOpening,
} from '../../runner/agent/errors';
import { profileOf } from '../../runner/agent/profiles';
import { configure, IdleTimeout, initialize, newSession } from '../../runner/agent/session';
import { endAfterTurn } from '../../runner/agent/turn';
import type { Streams } from '../../runner/processes/spawn';
import type { SpawnRequest } from '../../runner/processes/start-failure';
import { MaskedLog } from '../../runner/secrets/masked-log';
import type { Masker } from '../../runner/secrets/masker';
import { bundle } from '../../system/installation';
import { sleep } from '../../system/timers';
import type { Needs } from './needs';
import { type DiagnosisResult, lackOfProgram, type Scratch } from './scratch';

const LAST_WORDS = 500;
/** An agent that cannot tell whether it has a login says nothing. */
const LOGIN_NOTICE_MS = 6000;

export async function checkAgent(
  { agent, scope, env, cwd }: Needs['agents'][number],
  scratch: Scratch,
  masker: Masker,
): Promise<DiagnosisResult> {
  const rendered = renderAgent(agent, scope);
  if (!rendered.ok) {
    const message = `It was not checked, since its settings need a value that only a run has. Give that input a default. ${rendered.message}`;
    return { status: 'warning', message };
  }
  const { argv, env: own, settings } = rendered.value;
  const invocation = { argv, cwd, env: { ...scratch.environment, ...env, ...own } };
  if (settings.protocol === 'acp') return visit(settings, invocation, scratch, masker);
  const lack = lackOfProgram(invocation);
  return lack
    ? { status: 'failed', message: cannotStart(settings, lack).message }
    : {
        status: 'passed',
        message: 'Its program is there. It was not started, since it would wait for a prompt.',
      };
}

async function visit(
  settings: AgentSettings,
  { argv, cwd, env }: SpawnRequest,
  { launcher, dir, signal }: Scratch,
  masker: Masker,
): Promise<DiagnosisResult> {
  const over = new AbortController();
  const log = new MaskedLog(join(mkdtempSync(join(dir, 'agent-')), 'log'), masker, () => {});
  let nonProtocolLine: string | undefined;
  let held: Promise<DiagnosisResult | undefined> | undefined;
  const exit = await launcher.run({
    command: { argv },
    cwd,
    env: { ...env, ...profileOf(settings).variables?.(env, settings.permissions) },
    timeoutMs: null,
    signal: AbortSignal.any([signal, over.signal]),
    onOutput: (chunk) => log.write(chunk),
    talk(streams) {
      held = converse(streams, settings, cwd, (line) => {
        nonProtocolLine ??= line;
      });
      void endAfterTurn(held, streams, over);
    },
  });
  over.abort();
  const said = log.close().trim().slice(-LAST_WORDS);
  if (exit.kind === 'not-started')
    return { status: 'failed', message: cannotStart(settings, exit.message).message };
  const found = await held;
  if (found && found.status !== 'failed') return found;
  const cause = found?.message ?? explainHangUp(settings, exit);
  return { status: 'failed', message: `${cause}${explainNoise(nonProtocolLine)}${said && `\n${said}`}` };
}

/** Undefined if the agent hung up, which its exit explains. */
async function converse(
  { stdin, stdout }: Streams,
  settings: AgentSettings,
  cwd: string,
  noise: (line: string) => void,
): Promise<DiagnosisResult | undefined> {
  const { connect, PROTOCOL_VERSION }: typeof import('../../runner/agent/acp') = require(bundle('acp'));
  const { loginNotice } = profileOf(settings);
  const noticed = new AbortController();
  let needsLogin = false;
  const connection = connect(stdin, stdout, {
    update() {},
    extension(method, params) {
      if (!loginNotice || method !== loginNotice.method) return;
      needsLogin = loginNotice.isMissing(params);
      noticed.abort();
    },
    permission: async () => ({ outcome: { outcome: 'cancelled' } }),
    heard: (line, understood) => understood || noise(line),
  });
  const { agent } = connection;
  const idleTimeout = new IdleTimeout(() => false);
  try {
    const can =
      (await idleTimeout.wait(initialize(agent, PROTOCOL_VERSION), 'opening')).agentCapabilities ?? {};
    const session = await idleTimeout.wait(newSession(agent, settings, { cwd }, can), 'opening');
    await idleTimeout.wait(configure(agent, settings, session), 'opening');
    if (loginNotice) await sleep(LOGIN_NOTICE_MS, AbortSignal.any([noticed.signal, connection.signal]));
    if (needsLogin) return { status: 'failed', message: explainLogin(settings) };
    // An agent may save a conversation only once it has a message, so this one would be no fair test.
    const continues = Boolean(can.sessionCapabilities?.resume || can.loadSession);
    return continues
      ? { status: 'passed', message: 'It opens a conversation, and offers to continue one.', continues }
      : {
          status: 'warning',
          message:
            'It opens a conversation, but cannot continue one, so each retry or resume starts a new one. A later release may.',
          continues,
        };
  } catch (error) {
    return connection.signal.aborted
      ? undefined
      : { status: 'failed', message: explainOpening(settings, error) };
  } finally {
    connection.close();
  }
}
