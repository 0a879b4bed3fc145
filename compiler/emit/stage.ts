import { DONE_BY, isProcess } from '../kinds';
import type { Group, Stage, Template } from '../plan';
import { DEFAULT_STAGE } from '../plan-defaults';
import { globOf } from '../values/globs';
import { child, items, scalar } from '../yaml/tree';
import { emitCommand } from './command';
import type { Declaration, StageDraft } from './draft';
import { emitCriterion, resolveRefs, stageRequirements, stageSource } from './gate';
import { emitGuard } from './guard';
import { fromGroup, type Inherited, union } from './inherited';
import { emitMessage, emitPause, emitSecrets, emitTicks } from './policy';
import type { Sites } from './scopes';
import { emitSettings } from './settings';
import { emitCondition, emitEnv, emitLiteral, emitTemplate } from './text';
import { isGroup, WORK } from './work';

const EFFECTS = ['idempotent', 'once'] as const;
const WORKSPACES = ['read', 'isolated'] as const;

/** All of a stage but `for-each` and `repeat`. */
export function emitStage(
  declaration: Declaration,
  inherited: Inherited,
  sites: Sites,
  emitGroup: (inner: Inherited) => Group,
): Pick<StageDraft, 'stage' | 'criteria'> & { conditionReads: Set<string> } {
  const { node } = declaration;
  const { defaults } = inherited;
  const [site, conditionSite] = [sites('work', declaration), sites('condition', declaration)];
  const { report } = site;
  const own = emitSettings(node, site);
  const [work = null] = Object.entries(WORK).flatMap(([key, { emit }]) => {
    const value = child(node, key);
    return value ? [emit(value, site, node)] : [];
  });
  const timeoutMs = own.timeoutMs ?? defaults.timeoutMs ?? null;
  const effect = EFFECTS.find((kind) => kind === scalar(node, 'effect')?.text) ?? 'none';
  // What an effect's gate proves is about the world outside, and was true at the time.
  const fallback = { timeoutMs, recheck: inherited.version > 1 && effect === 'none' };
  const criteria = items(child(node, 'gate')).flatMap((item, index) => {
    if (item.kind !== 'mapping') return [];
    const criterion = emitCriterion(item, index, fallback, (kind) => sites(kind, declaration), report);
    return [{ node: item, criterion }];
  });
  const template = (key: string, at = site): Template | null => {
    const written = scalar(node, key);
    return written ? emitTemplate(written, at) : null;
  };
  const [name, condition, probe] = [scalar(node, 'name'), scalar(node, 'if'), child(node, 'probe')];
  const queue = scalar(node, 'runs-on');
  const workspace = queue
    ? 'isolated'
    : (WORKSPACES.find((kind) => kind === scalar(node, 'workspace')?.text) ?? 'write');
  const variables = emitEnv(child(node, 'env'), site);
  const paths = stageRequirements(node, inherited.version, (path) =>
    emitTemplate(path, sites('condition', declaration)),
  );
  const requirements = child(node, 'requirements')
    ? stageSource(declaration, paths, site, inherited.used)
    : inherited.requirements;
  const protect = union(own.protect ?? defaults.protect ?? [], inherited.protect);
  const ticks = emitTicks(node, report);
  const stage: Stage = {
    id: declaration.id?.text ?? '',
    name: name ? emitLiteral(name, 'name', report).trim() : null,
    needs: declaration.needs.map(({ on }) => on.id?.text ?? ''),
    if: condition ? emitCondition(condition, conditionSite) : null,
    work,
    env: { ...inherited.env, ...variables },
    cwd: template('cwd'),
    shell: own.shell ?? inherited.shell ?? defaults.shell ?? null,
    timeoutMs: work && DONE_BY[work.kind] === 'person' ? null : timeoutMs,
    outputs: declaration.outputs ?? {},
    retry: { ...DEFAULT_STAGE.retry, ...(work && effect !== 'once' && defaults.retry), ...own.retry },
    onFail: scalar(node, 'on-fail')?.text === 'continue' ? 'continue' : 'stop',
    protect: work && isProcess(work.kind) ? union(protect, Object.keys(ticks).map(globOf)) : [],
    ticks,
    guard: emitGuard(node, inherited.guard, site),
    secrets: union(inherited.secrets, emitSecrets(node)).sort(),
    effect,
    probe: probe ? emitCommand(probe, site) : null,
    idempotencyKey: template('idempotency-key', sites('condition', declaration)),
    pause: emitPause(node) ?? inherited.pause,
    message: emitMessage(node, sites('verdict', declaration)) ?? inherited.message.here,
    workspace: inherited.readOnly ? 'read' : workspace,
    runsOn: queue?.text ?? null,
    container: template('container'),
    requirements: paths,
    gate: resolveRefs(criteria, requirements, report),
  };
  // The stages of a used file get this one's defaults, but cannot read its inputs.
  const takesDefaults = node.entries.has('uses') || (stage.protect.length > 0 && !own.protect);
  const templates = { ...(takesDefaults && defaults.protectTemplates), ...own.protectTemplates };
  if (Object.keys(templates).length > 0) stage.protectTemplates = templates;
  if (isGroup(node)) {
    const group = emitGroup({ ...fromGroup(inherited, stage, own, variables), requirements });
    stage.work ??= group;
    stage.timeoutMs = own.timeoutMs ?? null;
  }
  return { stage, criteria, conditionReads: conditionSite.read };
}
