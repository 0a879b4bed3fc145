// What a stage takes from its file, from the groups around it and from the pipeline that uses its file.

import { versionOf } from '../files/read-files';
import type { Boundary, Guard, Stage, Template } from '../plan';
import { DEFAULT_STAGE } from '../plan-defaults';
import { child, type Mapping } from '../yaml/tree';
import type { Draft } from './draft';
import { pipelineSource, type RefSource } from './gate';
import { emitGuard } from './guard';
import { emitMessage, emitPause, emitSecrets, filesOf } from './policy';
import type { Sites } from './scopes';
import { emitSettings, type Settings } from './settings';
import { emitEnv } from './text';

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
export function fromGroup(outer: Inherited, group: Stage, own: Settings, variables: object): Inherited {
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

export function union(first: string[], second: string[]): string[] {
  return [...new Set([...first, ...second])];
}
