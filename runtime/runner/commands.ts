// Starts commands in one working directory, with the run's environment, and its secrets masked in their logs.

import { resolve } from 'node:path';
import type { Invocation, Job } from '../core/actions';
import { attemptFolder } from '../core/render/attempt-folder';
import type { Observer } from '../progress';
import type { Engine } from './container/find-engine';
import { layered } from './processes/environment';
import type { Exit, Launcher, LaunchRequest } from './processes/launcher';
import type { AnswerCall } from './runner';
import type { MaskedLog } from './secrets/masked-log';
import type { Secrets } from './secrets/secrets';
import type { Call } from './stage-calls';

/** What the directories of one run share. */
export interface RunResources {
  runDir: string;
  launcher: Pick<Launcher, 'run'>;
  environment: Record<string, string>;
  /** The names in `environment` that only `env-file` gives, and all those in it that are no secrets. */
  envFiles: { given: string[]; open: string[] };
  secrets: Secrets;
  observer: Observer;
  /** The warnings that are given only once. */
  said: Set<string>;
  /** Who answers each running work, by the token that only that work is given. */
  callers: Map<string, (call: Call) => ReturnType<AnswerCall>>;
  /** Found when the first job needs a container. */
  engine?: Engine;
}

export interface Outcome {
  exit: Exit;
  /** The end of its output. */
  tail: string;
}

export interface Logged {
  /** Pawl's own variables for it. */
  variables: Record<string, string>;
  timeoutMs: number | null;
  /** It is closed when the command ends. */
  log: MaskedLog;
  talk?: LaunchRequest['talk'];
  outsideWork?: boolean;
  /** In place of the run's own, for a command in a container. */
  via?: Pick<RunResources, 'launcher' | 'environment'>;
}

export class Commands {
  readonly secrets: Secrets;

  constructor(
    readonly shared: RunResources,
    /** Where a command's `cwd` starts from. */
    readonly directory: string,
    /** Where the links in a worktree lead. */
    readonly linked: string[] = [],
  ) {
    this.secrets = shared.secrets;
  }

  /** Holds the attempt's logs, outputs and artifacts. */
  attemptFolder({ stage, position }: Job): string {
    return attemptFolder(this.shared.runDir, stage, position);
  }

  async run(invocation: Invocation, logged: Logged, signal: AbortSignal): Promise<Outcome> {
    const { variables, timeoutMs, log, talk, outsideWork, via = this.shared } = logged;
    const { command, env, cwd } = this.secrets.unseal({
      command: invocation.command,
      env: invocation.env,
      cwd: invocation.cwd,
    });
    const missing = this.secrets.missingIn([command, env, cwd]);
    if (missing) {
      const message = `it is given a value that holds the secret ${missing}, which is not set here. Set it in the environment, and resume.`;
      return { exit: { kind: 'not-started', message }, tail: log.close() };
    }
    let exit: Exit;
    let tail: string;
    try {
      exit = await via.launcher.run({
        command,
        cwd: resolve(this.directory, cwd),
        env: layered(via.environment, env, variables),
        timeoutMs,
        signal,
        talk,
        outsideWork,
        onOutput: (chunk) => log.write(chunk),
      });
    } finally {
      tail = log.close();
    }
    return {
      exit: exit.kind === 'not-started' ? { ...exit, message: this.secrets.mask(exit.message) } : exit,
      tail,
    };
  }
}
