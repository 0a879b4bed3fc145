import { versionOf } from '../files/read-files';
import { DONE_BY, isProcess } from '../kinds';
import type { Boundary, Group, Guard, Stage, Template } from '../plan';
import { DEFAULT_STAGE } from '../plan-defaults';
import { globOf } from '../values/globs';
import { child, items, type Mapping, scalar } from '../yaml/tree';
import { emitCommand } from './command';
import type { Declaration, Draft, StageDraft } from './draft';
import {
  emitCriterion,
  pipelineSource,
  type RefSource,
  resolveRefs,
  stageRequirements,
  stageSource,
} from './gate';
import { emitGuard } from './guard';
import { emitMessage, emitPause, emitSecrets, emitTicks, filesOf } from './policy';
import type { Sites } from './scopes';
import { emitSettings, type Settings } from './settings';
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

// What a stage takes from its file, from the groups around it and from the pipeline that uses its file.

export interface Inherited {
  /** The version of the language that the stage's own file is written in. */
  version: number;
  defaults: Settings;
  guard: Guard;
  /** The file's variables, less those that an enclosing group sets. */
  env: Record<string, Template>;
  /** The shell of the nearest group that sets one. */
  shell: string[] | undefined;
  /** Added to each stage's own. */
  protect: string[];
  secrets: string[];
  readOnly: boolean;
  pause: Boundary[];
  /** The commit message for this file's stages, and for those of used files, which cannot read its inputs. */
  message: { here: Template | null; elsewhere: Template | null };
  /** The requirements file that refs are looked up in, if there is one. */
  requirements: RefSource | undefined;
  /** Whether another file uses this one. */
  used: boolean;
  /** The main pipeline's policy, whichever file the stage is in. */
  policy: Draft['policy'];
}

/** `caller` is what the stage with `uses` passes on. */
export function fromFile(node: Mapping, sites: Sites, caller: Inherited | undefined): Inherited {
  const site = sites('pipeline env');
  const defaults = emitSettings(child(node, 'defaults'), sites('pipeline env'));
  const env = emitEnv(child(node, 'env'), sites('pipeline env'));
  const requirements = pipelineSource(node, site);
  const version = versionOf(node);
  const byVersion: Guard = { ...DEFAULT_STAGE.guard, mode: version > 1 ? 'ask' : 'warn' };
  const guard = emitGuard(child(node, 'defaults'), caller?.guard.written ? caller.guard : byVersion, site);
  if (caller) {
    const { elsewhere } = caller.message;
    return {
      ...caller,
      version,
      guard,
      defaults,
      env,
      requirements,
      used: true,
      shell: defaults.shell ?? caller.shell,
      protect: union(caller.protect, caller.defaults.protect ?? []),
      secrets: union(caller.secrets, emitSecrets(node)),
      message: { here: elsewhere, elsewhere },
    };
  }
  const here = emitMessage(node, site) ?? null;
  const files = (['snapshot', 'commit', 'none'] as const).find((mode) => mode === filesOf(node)) ?? 'auto';
  return {
    version,
    guard,
    defaults,
    env,
    requirements,
    used: false,
    shell: undefined,
    protect: [],
    secrets: [],
    readOnly: false,
    pause: emitPause(node) ?? [],
    message: { here, elsewhere: site.read.has('inputs') ? null : here },
    policy: { files, secrets: emitSecrets(node) },
  };
}

/** For the stages inside a group. `own` and `variables` are what the group itself has written. */
function fromGroup(outer: Inherited, group: Stage, own: Settings, variables: object): Inherited {
  return {
    ...outer,
    env: Object.fromEntries(Object.entries(outer.env).filter(([name]) => !Object.hasOwn(variables, name))),
    shell: own.shell ?? outer.shell,
    protect: union(outer.protect, own.protect ?? []),
    guard: group.guard,
    secrets: group.secrets,
    readOnly: group.workspace === 'read',
    // A group that asks for a pause after itself does not ask for one after each of its stages.
    pause: group.pause.filter((boundary) => boundary !== 'after-stage' || outer.pause.includes(boundary)),
  };
}

function union(first: string[], second: string[]): string[] {
  return [...new Set([...first, ...second])];
}
