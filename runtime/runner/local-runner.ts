// Puts together the real processes and files that a run's acts work with.
import { join } from 'node:path';
import type { State } from '../core/state';
import type { World } from '../owner/acts/world';
import { openBranch } from '../owner/run-branch';
import type { LockedWorkspace } from '../owner/workspace-lock';
import type { Observer } from '../progress';
import { sleep } from '../system/timers';
import type { Site } from './commands';
import { runCheck } from './evidence/check';
import { askJudge } from './evidence/judge';
import { IsolatedWorktrees } from './isolated-worktrees';
import { baseEnvironment } from './processes/environment';
import { openLauncher } from './processes/launcher';
import { loadRequirements } from './requirements';
import { Secrets } from './secrets/secrets';
import { runProcess } from './work/command';
import { runProbe } from './work/probe';
import { runAgent } from './work/prompt';

export async function withSite<T>(
  state: State,
  { workspace, lockFds }: Pick<LockedWorkspace, 'workspace' | 'lockFds'>,
  observer: Observer,
  body: (site: Site) => Promise<T>,
): Promise<T> {
  const environment = { ...baseEnvironment(state.dir), PAWL_RUN_ID: state.id, PAWL_RUN_DIR: state.dir };
  const secrets = new Secrets(state.plan, state.mark);
  const launcher = openLauncher({ dir: state.dir, lockFds });
  try {
    return await body({
      launcher,
      workspace,
      environment,
      secrets,
      observer,
      worktrees: new Map(),
      containers: {
        runDir: state.dir,
        linked: state.plan.isolation.link.map((path) => join(workspace, path)),
      },
      callers: new Map(),
    });
  } finally {
    launcher.close();
  }
}

export function worldOf(
  state: State,
  locked: LockedWorkspace,
  site: Site,
): World & { worktrees: IsolatedWorktrees } {
  return {
    files: locked.files,
    excludedFromRestore: locked.excludedFromRestore,
    worktrees: new IsolatedWorktrees(state, locked, site),
    branch: openBranch(state, locked),
    work: (act, signal, answer) => runProcess(site, act, signal, answer),
    prompt: (act, signal, answer, listener) => runAgent(site, act, signal, answer, listener),
    judge: (turn, criteria, signal) => askJudge(site, turn, criteria, signal),
    probe: (act, signal) => runProbe(site, act, signal),
    check: (act, signal) => runCheck(site, act, signal),
    requirements: (act) => loadRequirements(site, act),
    sleep,
  };
}
