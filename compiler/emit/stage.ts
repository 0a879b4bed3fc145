import type { Declaration, StageDraft } from '../draft';
import type { Boundary, Retry, Stage, Template } from '../plan';
import type { Report } from '../report';
import { child, entries, items, type Node, scalar } from '../yaml/tree';
import { emitCommand } from './command';
import type { Site } from './context';
import { emitCriterion } from './gate';
import type { Sites } from './names';
import { emitPause, emitSecrets } from './policy';
import { emitSettings, type Settings } from './settings';
import { emitCondition, emitLiteral, emitTemplate } from './text';
import { WORK } from './work';

export interface Inherited extends Settings {
  env: Record<string, Template>;
  pause: Boundary[];
}

const EFFECTS = ['idempotent', 'once'] as const;

const ONE_ATTEMPT: Retry = { attempts: 1, delayMs: 0, backoff: 1, files: 'keep' };

export function emitStage(
  declaration: Declaration,
  inherited: Inherited,
  sites: Sites,
  report: Report,
): StageDraft {
  const { node } = declaration;
  const site = sites('work', declaration);
  const own = emitSettings(node, report);
  const [work = null] = Object.entries(WORK).flatMap(([key, { emit }]) => {
    const value = child(node, key);
    return value ? [emit(value, site)] : [];
  });
  const timeoutMs = own.timeoutMs ?? inherited.timeoutMs ?? null;
  const criteria = items(child(node, 'gate')).flatMap((item, index) => {
    if (item.kind !== 'mapping') return [];
    return [
      {
        node: item,
        criterion: emitCriterion(item, index, timeoutMs, (kind) => sites(kind, declaration), report),
      },
    ];
  });
  const [name, condition, cwd] = [scalar(node, 'name'), scalar(node, 'if'), scalar(node, 'cwd')];
  const [probe, key] = [child(node, 'probe'), scalar(node, 'idempotency-key')];
  const effect = EFFECTS.find((kind) => kind === scalar(node, 'effect')?.text) ?? 'none';
  const stage: Stage = {
    id: declaration.id?.text ?? '',
    name: name ? emitLiteral(name, 'name', report).trim() : null,
    needs: declaration.needs.map(({ on }) => on.id?.text ?? ''),
    if: condition ? emitCondition(condition, sites('condition', declaration)) : null,
    work,
    env: { ...inherited.env, ...emitEnv(child(node, 'env'), site) },
    cwd: cwd ? emitTemplate(cwd, site) : null,
    shell: own.shell ?? inherited.shell ?? null,
    timeoutMs: work?.kind === 'ask' ? null : timeoutMs,
    outputs: declaration.outputs ?? {},
    retry: { ...ONE_ATTEMPT, ...(work && effect !== 'once' && inherited.retry), ...own.retry },
    onFail: scalar(node, 'on-fail')?.text === 'continue' ? 'continue' : 'stop',
    protect: own.protect ?? (work?.kind === 'run' ? inherited.protect : undefined) ?? [],
    secrets: emitSecrets(node),
    effect,
    probe: probe ? emitCommand(probe, site) : null,
    idempotencyKey: key ? emitTemplate(key, sites('condition', declaration)) : null,
    pause: emitPause(node) ?? inherited.pause,
    message: null,
    workspace: 'write',
    container: null,
    gate: criteria.map(({ criterion }) => criterion),
  };
  return { declaration, node, stage, criteria };
}

export function emitEnv(node: Node | undefined, site: Site): Record<string, Template> {
  return Object.fromEntries(
    entries(node).map(({ key, value }) => [
      key.text,
      value.kind === 'scalar' ? emitTemplate(value, site) : [],
    ]),
  );
}
