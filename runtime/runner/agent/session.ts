// Opens an agent's conversation, or takes up an old one.
import type {
  ClientContext,
  InitializeResponse,
  McpServer,
  NewSessionRequest,
  SessionConfigOption,
} from '@agentclientprotocol/sdk';
import { formatDuration, parseDuration } from '../../../compiler/values/duration';
import type { AgentSettings } from '../../core/actions';
import { after, awakeMs } from '../../system/timers';
import { saidIn } from './causes';
import { AgentError, isTransient } from './errors';
import { profileOf } from './profiles';

export interface Session {
  sessionId: string;
  configOptions?: SessionConfigOption[] | null;
}

/** Where an agent works. `doctor` has no artifacts. */
export interface Folders {
  cwd: string;
  artifacts?: string;
}

type Capabilities = NonNullable<InitializeResponse['agentCapabilities']>;

export async function initialize(agent: ClientContext, protocolVersion: number): Promise<InitializeResponse> {
  // Pawl offers no files or terminals of its own: an agent uses the workspace directly.
  const response = await agent.request('initialize', { protocolVersion, clientCapabilities: {} });
  if (response?.protocolVersion === protocolVersion) return response;
  throw new AgentError(
    `speaks version ${response?.protocolVersion} of the protocol, and Pawl speaks ${protocolVersion}. Use another release of it.`,
  );
}

export async function newSession(
  agent: ClientContext,
  settings: AgentSettings,
  folders: Folders,
  can: Capabilities,
): Promise<Session> {
  const session = await agent.request('session/new', sessionRequest(settings, folders, can));
  if (typeof session?.sessionId !== 'string')
    throw new AgentError('opened a conversation with no id. It does not follow the protocol.');
  return session;
}

/** Loading replays the whole conversation, so it is the second choice. */
export async function resumeSession(
  agent: ClientContext,
  settings: AgentSettings,
  folders: Folders,
  can: Capabilities,
  sessionId: string,
): Promise<Session> {
  const request = { sessionId, ...sessionRequest(settings, folders, can) };
  if (can.sessionCapabilities?.resume) {
    const resumed = await agent
      .request('session/resume', request)
      .catch((error) => (can.loadSession ? undefined : Promise.reject(error)));
    if (resumed !== undefined) return { ...resumed, sessionId };
  }
  if (!can.loadSession) throw new Error('it keeps no conversations');
  return { ...(await agent.request('session/load', request)), sessionId };
}

/** The model comes first, since a change of model may change the mode. */
export async function configure(
  agent: ClientContext,
  settings: AgentSettings,
  session: Session,
): Promise<void> {
  if (settings.model !== null) await chooseModel(agent, settings, session, settings.model);
  const mode = profileOf(settings).mode?.(settings.permissions);
  if (mode === undefined) return;
  try {
    await agent.request('session/set_config_option', {
      sessionId: session.sessionId,
      configId: 'mode',
      value: mode,
    });
  } catch (error) {
    if (isTransient(settings, error)) throw error;
    throw new AgentError(
      `does not take the mode "${mode}", without which "permissions" would not hold. Use another release of it. It said: ${saidIn(error)}`,
    );
  }
}

async function chooseModel(
  agent: ClientContext,
  settings: AgentSettings,
  { sessionId, configOptions }: Session,
  model: string,
): Promise<void> {
  const option = configOptions?.find(({ category, type }) => category === 'model' && type === 'select');
  if (option?.type !== 'select')
    throw new AgentError(
      'offers no choice of model. Remove "model", or choose it in the agent\'s own settings.',
    );
  const values = option.options
    .flatMap((entry) => ('options' in entry ? entry.options : entry))
    .map(({ value }) => value);
  try {
    await agent.request('session/set_config_option', { sessionId, configId: option.id, value: model });
  } catch (error) {
    if (isTransient(settings, error)) throw error;
    throw new AgentError(`does not take the model "${model}". It offers ${values.slice(0, 20).join(', ')}.`);
  }
}

function sessionRequest(
  settings: AgentSettings,
  { cwd, artifacts }: Folders,
  can: Capabilities,
): NewSessionRequest {
  const { sandboxed, sessionMeta } = profileOf(settings);
  return {
    cwd,
    mcpServers: mcpServers(settings, can),
    ...(sandboxed && artifacts && { additionalDirectories: [artifacts] }),
    ...(sessionMeta && { _meta: sessionMeta(settings.permissions) }),
  };
}

function mcpServers({ mcp }: AgentSettings, can: Capabilities): McpServer[] {
  const pairs = (map: Record<string, string>): { name: string; value: string }[] =>
    Object.entries(map).map(([name, value]) => ({ name, value }));
  return Object.entries(mcp).map(([name, server]) => {
    if ('command' in server)
      return {
        name,
        command: server.command[0] ?? '',
        args: server.command.slice(1),
        env: pairs(server.env),
      };
    if (!can.mcpCapabilities?.http)
      throw new AgentError(`takes no MCP server by URL. Give "${name}" a command instead.`);
    return { type: 'http', name, url: server.url, headers: pairs(server.headers) };
  });
}

// How long Pawl waits for an agent that says nothing.

const OPENING_MS = 60_000;
const WORKING_MS = 15 * 60_000;

export class IdleTimeout {
  private heardAt = awakeMs();

  /** `excused` says whether the agent has a reason to be silent, such as a tool that is running. */
  constructor(private readonly excused: () => boolean) {}

  heard(): void {
    this.heardAt = awakeMs();
  }

  /** Rejects once the agent has been silent for too long. */
  async wait<T>(answer: Promise<T>, phase: 'opening' | 'working'): Promise<T> {
    const chosen = parseDuration(process.env.PAWL_AGENT_PATIENCE ?? '');
    const limit = chosen.ok ? chosen.value : phase === 'opening' ? OPENING_MS : WORKING_MS;
    const began = awakeMs();
    let disarm = (): void => {};
    const silence = new Promise<never>((_resolve, reject) => {
      const look = (): void => {
        if (this.excused()) this.heard();
        // Chatter that never comes to an answer must not keep an opening alive.
        const left = (phase === 'opening' ? began : Math.max(began, this.heardAt)) + limit - awakeMs();
        if (left > 0) disarm = after(left, look);
        else
          reject(
            new AgentError(
              `gave no answer for ${formatDuration(limit)}. Check that it works by itself, or allow longer with PAWL_AGENT_PATIENCE.`,
            ),
          );
      };
      look();
    });
    return Promise.race([answer, silence]).finally(() => disarm());
  }
}
