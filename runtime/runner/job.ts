// Runs one command of an attempt, be it the work, its probe or a check.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../core/actions';
import { artifactsFolder } from '../core/render/attempt-folder';
import { logFile } from '../store/layout';
import { folderOf, type Logged, type Outcome, runLogged, type Site } from './commands';
import { inContainer } from './container/run';
import { MaskedLog } from './secrets/masked-log';
import { outputsFile } from './work/outputs';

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

export function jobLog(
  { secrets, observer }: Site,
  { dir, stage }: Job,
  criterion: string | null,
): MaskedLog {
  return new MaskedLog(logFile(dir, criterion), secrets.masker(), (text) =>
    observer({ type: 'output', stage, criterion, text }),
  );
}

export function runJob(
  site: Site,
  job: Job,
  { criterion, written, ...role }: Role,
  signal: AbortSignal,
): Promise<Outcome> {
  const variables = {
    PAWL_STAGE: job.stage,
    PAWL_ATTEMPT: String(job.attempt),
    PAWL_OUTPUT: outputsFile(job),
    PAWL_FEEDBACK: join(job.dir, 'feedback'),
    PAWL_ARTIFACTS: artifactsFolder(job.dir),
    PAWL_IDEMPOTENCY_KEY: site.secrets.unseal(job.key),
    ...role.variables,
  };
  mkdirSync(variables.PAWL_ARTIFACTS, { recursive: true });
  writeFileSync(variables.PAWL_FEEDBACK, job.feedback);
  writeFileSync(variables.PAWL_OUTPUT, written ?? '', { flag: written === undefined ? 'a' : 'w' });
  return runLogged(
    {
      ...site,
      ...(job.container !== null && inContainer(site, job, job.container)),
      workspace: folderOf(site, job.worktree),
    },
    job,
    { variables, timeoutMs: job.timeoutMs, log: role.log ?? jobLog(site, job, criterion), talk: role.talk },
    signal,
  );
}
