// The runner of a directory on this machine.

import { listSome } from '../../compiler/reporting/wording';
import type { ActOf, Job } from '../core/actions';
import type { State } from '../core/state';
import type { Checkpoints } from '../git/checkpoints/checkpoints';
import { forWorkspace, forWorktree } from '../git/repository/inherited-variables';
import type { Observer } from '../progress';
import { awakeMs, sleep } from '../system/timers';
import { Commands } from './commands';
import { runCheck } from './evidence/check';
import { askJudge } from './evidence/judge/ask-judge';
import { blameMissing } from './evidence/missing-program/blame';
import { poll } from './evidence/poll';
import { baseEnvironment } from './processes/environment';
import { openLauncher } from './processes/launcher';
import { loadRequirements } from './requirements';
import {
  type ActStart,
  type AgentListener,
  type AnswerCall,
  type Checked,
  type DirectoryFiles,
  type Runner,
  withTree,
} from './runner';
import { envFilesOf } from './secrets/env-files';
import { Secrets, secretNames } from './secrets/secrets';
import { runCommandWork, runProbe } from './work/command';
import { thenMasked } from './work/outputs';
import { runAgent } from './work/prompt';

export class LocalRunner implements Runner {
  constructor(
    readonly commands: Commands,
    readonly files: Checkpoints | null,
    readonly excludedFromRestore = new Set<string>(),
  ) {}

  async work(act: ActOf<'work'>, { signal }: ActStart, answer: AnswerCall): ReturnType<Runner['work']> {
    return withTree(
      this,
      await this.masked(act.job, () => runCommandWork(this.commands, act, signal, answer)),
    );
  }

  async prompt(
    act: ActOf<'prompt'>,
    { signal }: ActStart,
    answer: AnswerCall,
    listener: AgentListener,
  ): ReturnType<Runner['prompt']> {
    return withTree(
      this,
      await this.masked(act.turn.job, () => runAgent(this.commands, act, signal, answer, listener)),
    );
  }

  async probe(act: ActOf<'probe'>, { signal }: ActStart): ReturnType<Runner['probe']> {
    return withTree(this, await this.masked(act.job, () => runProbe(this.commands, act, signal)));
  }

  async check(act: ActOf<'check'>, { tree, signal }: ActStart): ReturnType<Runner['check']> {
    const check = (job: Job): Promise<Checked | undefined> =>
      this.masked(job, () => runCheck(this.commands, { ...act, job }, signal));
    const checked = await poll(act, { check, sleep, now: awakeMs }, signal);
    return withTree(this, checked && (await blameMissing(this.commands, this.files, act, tree, checked)));
  }

  judge(act: ActOf<'judge'>, start: ActStart): ReturnType<Runner['judge']> {
    return this.masked(act.job, () => askJudge(this.commands, this.files, act, start));
  }

  requirements(act: ActOf<'requirements'>): ReturnType<Runner['requirements']> {
    return loadRequirements(this.commands, act);
  }

  private masked<T>(job: Job, body: () => Promise<T>): Promise<T> {
    return thenMasked(this.commands.attemptFolder(job), this.commands.secrets, body);
  }
}

export interface RunnerOptions extends DirectoryFiles {
  workspace: string;
  /** Locks that whatever may outlive this process must hold too. */
  lockFds: number[];
  /** Whether the workspace is the run's own worktree. */
  inWorktree?: boolean;
}

/** Opens the runner of a run's workspace. None of its processes outlives `body`. */
export async function withLocalRunner<T>(
  { id, dir, plan, mark, location }: Pick<State, 'id' | 'dir' | 'plan' | 'mark' | 'location'>,
  { workspace, files, excludedFromRestore, lockFds, inWorktree }: RunnerOptions,
  observer: Observer,
  body: (runner: LocalRunner) => Promise<T>,
): Promise<T> {
  const envFiles = envFilesOf({ plan, dir, location });
  for (const message of envFiles.flaws) observer({ type: 'notice', level: 'warning', message });
  if (envFiles.overridden.length > 0) {
    const message = `The environment overrides "env-file" for ${listSome(envFiles.overridden)}.`;
    observer({ type: 'notice', level: 'info', message });
  }
  const base = { ...baseEnvironment(dir), ...envFiles.given, PAWL_RUN_ID: id, PAWL_RUN_DIR: dir };
  const environment = inWorktree
    ? await forWorktree(base, workspace, plan.isolation)
    : forWorkspace(base, workspace);
  const secrets = new Secrets(plan, mark, envFiles.env);
  const named = secretNames(plan);
  const launcher = openLauncher({ dir, lockFds });
  const shared = {
    runDir: dir,
    launcher,
    environment,
    envFiles: {
      given: Object.keys(envFiles.given),
      open: envFiles.names.filter((name) => !named.includes(name)),
    },
    secrets,
    observer,
    said: new Set<string>(),
    callers: new Map(),
  };
  try {
    return await body(new LocalRunner(new Commands(shared, workspace), files, excludedFromRestore));
  } finally {
    launcher.close();
  }
}
