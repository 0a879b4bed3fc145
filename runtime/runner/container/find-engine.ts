// Finds the container engine that works on this machine.
import { problem } from '../../errors';
import { askEngine, ENGINES, type EngineName, isEngineName } from './engine';

export interface Engine {
  name: EngineName;
  /** Some systems install Podman under Docker's name. */
  podman: boolean;
  /** Whether a container's root is the user. */
  rootless: boolean;
}

/** What Pawl reads of `info`: Podman's fields, then Docker's. */
interface Info {
  host?: { security?: { rootless?: boolean } };
  ServerVersion?: string;
  ServerErrors?: string[];
  SecurityOptions?: string[] | null;
}

/** `stage` is named in the refusal if there is none. */
export async function findEngine(stage: string): Promise<Engine> {
  const chosen = process.env.PAWL_CONTAINER_ENGINE;
  if (chosen && !isEngineName(chosen)) throw problem('unknown-engine', { name: chosen });
  const causes: string[] = [];
  for (const name of isEngineName(chosen) ? [chosen] : ENGINES) {
    const found = await examine(name);
    if (typeof found !== 'string') return found;
    causes.push(`${name}${chosen ? ', which PAWL_CONTAINER_ENGINE chooses' : ''}: ${found}`);
  }
  throw problem('no-engine', { stage, causes });
}

/** The engine, or why it does not work. */
async function examine(name: EngineName): Promise<Engine | string> {
  const answer = await askEngine(name, ['info', '--format', '{{json .}}']);
  if (!answer.ok) return answer.cause;
  const { host, ServerVersion, ServerErrors, SecurityOptions } = parseInfo(answer.output);
  if (host) return { name, podman: true, rootless: host.security?.rootless === true };
  // A Docker client may exit 0 having described only itself.
  if (!ServerVersion) return ServerErrors?.[0] ?? 'its "info" describes no engine';
  return { name, podman: false, rootless: SecurityOptions?.includes('name=rootless') === true };
}

function parseInfo(output: string): Info {
  try {
    return JSON.parse(output) ?? {};
  } catch {
    return {};
  }
}
