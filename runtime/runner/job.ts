// Runs one command of an attempt, be it the work, its probe or a check.

import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../core/actions';
import { artifactsFolder } from '../core/render/attempt-folder';
import { syncArtifacts } from '../store/artifacts';
import { logFile } from '../store/layout';
import type { Commands, Logged, Outcome } from './commands';
import { inContainer } from './container/run';
import type { AnswerCall } from './runner';
import { MaskedLog } from './secrets/masked-log';
import type { Call } from './stage-calls';
import { checkCall } from './stage-calls';
import { outputsFile, readWritten } from './work/outputs';

interface Role {
  /** Null for the work and its probe. */
  criterion: string | null;
  /** What $PAWL_OUTPUT starts with. It is left as it is where this is left out. */
  written?: string;
  variables?: Record<string, string>;
  /** In place of the log of the work or the criterion. */
  log?: MaskedLog;
  talk?: Logged['talk'];
}

export function jobLog(commands: Commands, job: Job, criterion: string | null): MaskedLog {
  const { stage, heading } = job;
  const log = new MaskedLog(
    logFile(commands.attemptFolder(job), criterion, job.recheck),
    commands.secrets.masker(),
    (text) => {
      if (heading === undefined) commands.shared.observer({ type: 'output', stage, criterion, text });
    },
  );
  if (heading !== undefined) log.write(Buffer.from(`--- ${heading} ---\n`));
  return log;
}

export function runJob(
  commands: Commands,
  job: Job,
  { criterion, written, ...role }: Role,
  signal: AbortSignal,
): Promise<Outcome> {
  const folder = commands.attemptFolder(job);
  const variables = {
    PAWL_STAGE: job.stage,
    PAWL_ATTEMPT: String(job.attempt),
    PAWL_OUTPUT: outputsFile(folder),
    PAWL_FEEDBACK: join(folder, 'feedback'),
    PAWL_ARTIFACTS: artifactsFolder(folder),
    PAWL_IDEMPOTENCY_KEY: commands.secrets.unseal(job.key),
    ...role.variables,
  };
  mkdirSync(variables.PAWL_ARTIFACTS, { recursive: true });
  writeFileSync(variables.PAWL_FEEDBACK, job.feedback);
  writeFileSync(variables.PAWL_OUTPUT, written ?? '', { flag: written === undefined ? 'a' : 'w' });
  const log = role.log ?? jobLog(commands, job, criterion);
  const via = job.container === null ? undefined : inContainer(commands, job, job.container);
  return commands.run(job, { variables, timeoutMs: job.timeoutMs, log, talk: role.talk, via }, signal);
}

/** Gives `work` the variables with which it, and nothing else, can call its owner. */
export function answering<T>(
  commands: Commands,
  job: Job,
  answer: AnswerCall,
  work: (variables: Record<string, string>) => Promise<T>,
): Promise<T> {
  const { secrets, callers } = commands.shared;
  const token = randomUUID();
  callers.set(token, async (call) => {
    // Checked as it would be stored. A short secret may be part of the word that says what it is.
    const sealed = { ...secrets.sealText(call), type: call?.type } as Call;
    if (sealed.type === 'step-end' && sealed.value) sealed.value = secrets.seal(sealed.value);
    if (sealed.type === 'state-set' && sealed.state) sealed.state = secrets.seal(sealed.state);
    checkCall(sealed);
    syncArtifacts(artifactsFolder(commands.attemptFolder(job)));
    const reply = await answer(sealed, secrets.seal(readWritten(commands.attemptFolder(job))));
    return reply && secrets.unseal(reply);
  });
  return work({ PAWL_CALLER: token }).finally(() => callers.delete(token));
}
