// A test that a change broke also fails at the base, if it reaches the present code from there. Then no failure is excused.

import { existsSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import type { Criterion } from '../../../compiler/plan';
import { listSome } from '../../../compiler/reporting/wording';
import { gateOf } from '../../core/requirements';
import { attemptOf } from '../../core/stage-queries';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { testCommandOf } from '../../core/test-lists';
import { environmentsOnPath, installsFrom, isVirtualEnv } from '../../git/worktrees/python-installs';
import { realPath } from '../../store/find-store';
import { isInside } from '../../store/run-location';

/** Ignored paths that hold no build: dependencies, caches that follow their sources, settings and reports. */
const NO_BUILD =
  /^(node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.eslintcache|\.env(\..*)?|\.idea|\.vscode|\.DS_Store|\.coverage.*|coverage|htmlcov|\.nyc_output|.*\.(pyc|log|egg-info))$/;
/** Any other path that `isolation` names is taken to suit every commit. */
const BUILD = /^(dist|_?build|out|lib|target|\.next)$/;

export function hasBaseline({ evidence }: Pick<Criterion, 'evidence'>): boolean {
  return 'baseline' in evidence && evidence.baseline;
}

export interface Brought {
  /** The tops of the workspace and of the worktree. */
  from: string;
  to: string;
  /** The ignored paths that the worktree got. */
  paths: string[];
  /** Those that `isolation` names. */
  named: string[];
  environment: Record<string, string>;
}

/** Why a command in the worktree may run the workspace's code, and what to do. Undefined if no way is known. */
export function wayToPresentCode({ from, to, paths, named, environment }: Brought): string | undefined {
  const installs = [
    ...environmentsOnPath(environment).flatMap((each) => installsFrom(each, from).map(() => each)),
    ...['PYTHONPATH', 'NODE_PATH'].filter((name) =>
      (environment[name] ?? '')
        .split(delimiter)
        .some((each) => isAbsolute(each) && isInside(from, realPath(each))),
    ),
  ];
  if (installs.length > 0)
    return `its tests may have imported the present code through ${listSome([...new Set(installs)])}. Take that out of the environment, install with "isolation.setup", and use "--clean".`;
  const builds = paths.filter((path) => {
    if (!existsSync(join(to, path))) return false;
    if (!isVirtualEnv(join(from, path)))
      return named.includes(path) ? BUILD.test(basename(path)) : !NO_BUILD.test(basename(path));
    return installsFrom(realPath(join(to, path)), from).length > 0;
  });
  if (builds.length === 0) return undefined;
  return `it was tested with today's ${listSome(builds)}, which may hold a build of the present code. Use "--clean", and make that in "isolation.setup". If it is no build, name it in "isolation.copy".`;
}

/**
 * Has the criteria with a baseline excuse nothing. The tests that ran at the base must still run.
 * Gives what adds the cause to the failures that follow.
 */
export function withholdBaselines({ progress }: State, nodes: StageState[], cause: string): () => void {
  const withheld = nodes.flatMap((node) => {
    const lists = progress.startingTests.get(node.identity)?.lists;
    const excusing = gateOf(node).flatMap((criterion) => {
      const list = hasBaseline(criterion) && lists?.get(testCommandOf(criterion));
      return list && list.failed.length + list.skipped.length > 0 ? { node, criterion, list } : [];
    });
    for (const { criterion, list } of excusing)
      lists?.set(testCommandOf(criterion), {
        passed: [...list.passed, ...list.failed],
        failed: [],
        skipped: [],
      });
    return excusing;
  });
  return () => {
    for (const { node, criterion } of withheld) {
      const { verdicts } = attemptOf(node);
      const finding = verdicts.get(criterion.id);
      if (finding?.verdict !== 'failed') continue;
      const message = `${finding.message} Nothing that failed at the base is tolerated, since ${cause}`;
      verdicts.set(criterion.id, { ...finding, message });
    }
  };
}
