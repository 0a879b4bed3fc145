// Whether stages go to workers, and how to reach Temporal. Its packages are optional, and loaded only from here.

import { createRequire } from 'node:module';
import type * as ActivityPackage from '@temporalio/activity';
import type * as ClientPackage from '@temporalio/client';
import type { ClientConnectConfig } from '@temporalio/envconfig';
import type * as WorkerPackage from '@temporalio/worker';
import type { Stage } from '../../../compiler/plan';
import { walkStages, withNested } from '../../../compiler/stage-walk';
import { messageOf, problem } from '../../errors';
import { errorCode } from '../../system/files';
import { bundle } from '../../system/installation';

export interface TemporalSettings {
  namespace: string;
  connection: ClientConnectConfig['connectionOptions'] & { address: string };
}

/** Each of these can name a server. Temporal's default address is never tried. */
const NAMING_VARIABLES = ['TEMPORAL_ADDRESS', 'TEMPORAL_PROFILE', 'TEMPORAL_CONFIG_FILE'];

export function isTemporalSet(): boolean {
  return NAMING_VARIABLES.some((name) => process.env[name]);
}

/** The stages with `runs-on`, each with its path. */
export function queuedStages(stages: Stage[]): { path: string; stage: Stage }[] {
  return [...walkStages(stages)].filter(({ stage }) => stage.runsOn !== null);
}

/** The stages whose commands this process leaves to workers. */
export function stagesOnWorkers(stages: Stage[]): Set<Stage> {
  return new Set(isTemporalSet() ? queuedStages(stages).flatMap(({ stage }) => withNested(stage)) : []);
}

export async function readTemporalSettings(): Promise<TemporalSettings> {
  if (!isTemporalSet()) throw problem('temporal-not-set');
  const { loadClientConnectConfig } = await import('@temporalio/envconfig');
  // CI systems give a variable that is not set as empty.
  const overrideEnvVars = Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  let config: ClientConnectConfig;
  try {
    config = loadClientConnectConfig({ overrideEnvVars });
  } catch (error) {
    throw problem('temporal-settings', { cause: messageOf(error) });
  }
  const { address } = config.connectionOptions;
  if (!address || !/^([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?$/i.test(address)) {
    const flaw = address ? 'the address is not HOST:PORT' : 'they name no address';
    throw problem('temporal-settings', { cause: `${flaw}. Set TEMPORAL_ADDRESS to the server's HOST:PORT.` });
  }
  return { namespace: config.namespace ?? 'default', connection: { ...config.connectionOptions, address } };
}

export function loadClientPackage(): typeof ClientPackage {
  return load('client', ['client']);
}

export function loadWorkerPackages(): { worker: typeof WorkerPackage; activity: typeof ActivityPackage } {
  const all = ['client', 'worker', 'activity'];
  return { worker: load('worker', all), activity: load('activity', all) };
}

/** No bundler follows this, be it Pawl's or that of a program which uses the library. */
function load<T>(name: string, needed: string[]): T {
  try {
    return createRequire(bundle('cli'))(`@temporalio/${name}`);
  } catch (error) {
    if (errorCode(error) !== 'MODULE_NOT_FOUND') throw error;
    const install = `npm install ${needed.map((each) => `@temporalio/${each}@^1.28`).join(' ')}`;
    throw problem('temporal-not-installed', { install });
  }
}
