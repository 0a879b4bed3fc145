// The keys for a run's policy: checkpoints, isolation, secrets, budget and hooks.
import type { Boundary, HookName, Hooks, Isolation, Plan, Stage, Template } from '../plan';
import type { Report } from '../reporting/report';
import { parseBoolean, parseNumber } from '../values/scalars';
import { child, entries, type Node, scalar, scalars } from '../yaml/tree';
import { emitCommand } from './command';
import type { Site } from './draft';
import { emitDuration } from './settings';
import { emitLiteral, emitTemplate } from './text';

const BOUNDARIES: Boundary[] = ['after-stage', 'after-model', 'after-tools'];

/** `checkpoint.pause` of a pipeline or a stage, if it is set. */
export function emitPause(holder: Node): Boundary[] | undefined {
  const written = child(child(holder, 'checkpoint'), 'pause');
  return written && BOUNDARIES.filter((boundary) => scalars(written).some(({ text }) => text === boundary));
}

/** `checkpoint.message` of a pipeline or a stage, if it is set. */
export function emitMessage(holder: Node, site: Site): Template | undefined {
  const written = scalar(child(holder, 'checkpoint'), 'message');
  return written && emitTemplate(written, site);
}

export function filesOf(pipeline: Node): string | undefined {
  return scalar(child(pipeline, 'checkpoint'), 'files')?.text;
}

export function wantsWorktree(pipeline: Node): boolean {
  return parseBoolean(scalar(pipeline, 'worktree')?.text ?? '') ?? false;
}

export function emitGlobs(pipeline: Node, key: 'include' | 'exclude', report: Report): string[] {
  return [
    ...new Set(
      scalars(child(child(pipeline, 'checkpoint'), key)).map((glob) => emitLiteral(glob, key, report)),
    ),
  ];
}

export function emitIsolation(pipeline: Node, site: Site): Isolation {
  const isolation = child(pipeline, 'isolation');
  const paths = (key: string): string[] => [
    ...new Set(scalars(child(isolation, key)).map((path) => plainPath(emitLiteral(path, key, site.report)))),
  ];
  const setup = child(isolation, 'setup');
  return { link: paths('link'), copy: paths('copy'), setup: setup ? emitCommand(setup, site) : null };
}

/** Normalises a path: `./node_modules/` becomes `node_modules`. */
export function plainPath(path: string): string {
  return path
    .split('/')
    .filter((part) => part !== '' && part !== '.')
    .join('/');
}

export function emitTicks(stage: Node, report: Report): Stage['ticks'] {
  return Object.fromEntries(
    entries(child(stage, 'ticks')).map(({ key, value }) => [
      plainPath(emitLiteral(key, 'ticks', report)),
      scalars(value).map((name) => emitLiteral(name, 'ticks', report)),
    ]),
  );
}

export function emitSecrets(holder: Node): string[] {
  return [...new Set(scalars(child(holder, 'secrets')).map(({ text }) => text))].sort();
}

export function emitKeep(pipeline: Node, report: Report): Plan['keep'] {
  const keep = child(child(pipeline, 'checkpoint'), 'keep');
  const runs = parseNumber(scalar(keep, 'runs')?.text ?? '');
  return { runs: runs ?? null, ageMs: emitDuration(scalar(keep, 'age'), report) ?? null };
}

export function emitBudget(pipeline: Node, report: Report): Plan['budget'] {
  const time = scalar(child(pipeline, 'budget'), 'time');
  const timeMs = emitDuration(time, report) ?? null;
  if (time && timeMs === 0)
    report.add('bad-value', time, 'A budget of zero would fail the run at once. For no limit, remove it.');
  return { timeMs, cost: parseNumber(scalar(child(pipeline, 'budget'), 'cost')?.text ?? '') ?? null };
}

export function emitHooks(pipeline: Node, { env, shell }: Pick<Hooks, 'env' | 'shell'>, site: Site): Hooks {
  const hooks = child(pipeline, 'hooks');
  const needed = hooks ?? child(child(pipeline, 'isolation'), 'setup');
  const emit = (name: HookName): Hooks[HookName] => {
    const node = child(hooks, name);
    return node ? emitCommand(node, site) : null;
  };
  return {
    start: emit('start'),
    stop: emit('stop'),
    waiting: emit('waiting'),
    env: needed ? env : {},
    shell: needed ? shell : null,
  };
}
