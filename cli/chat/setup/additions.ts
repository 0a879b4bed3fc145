// Adds the hook, the server and the skill to an agent's files. Each leaves what is there, and gives its remarks.
import { parse, stringify, TomlError } from 'smol-toml';
import type { ChatAgent } from '../agents';
import { JsonEditor } from './json-edit';
import type { ProjectFile } from './project-files';
import { skillText } from './skill';

const SERVER = 'pawl';
/** The hook's command, however a person has started Pawl or whatever they have added. */
const HOOK_COMMAND = /pawl.*\bcheck\b.*--hook\b/;

function texts(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(texts) : [];
}

function syntaxRemarks({ title, readsComments }: ChatAgent, file: ProjectFile): string[] {
  const { comments, commas } = new JsonEditor(file).extensions;
  const found = commas ? 'a trailing comma' : comments && !readsComments ? 'comments' : null;
  return found ? [`${file.name} has ${found}. Until it is plain JSON, ${title} may ignore all of it.`] : [];
}

export function addHook(agent: ChatAgent, file: ProjectFile, program: string[]): string[] {
  const json = new JsonEditor(file);
  const command = `${program.join(' ')} check --hook`;
  for (const [key, value] of Object.entries(agent.hookFileFields ?? {}))
    if (json.get([key]) === undefined) json.add([key], value);
  const others = Object.values(agent.events).flatMap((event) => {
    const present = texts(json.get(['hooks', event])).filter((text) => HOOK_COMMAND.test(text));
    if (present.length === 0) json.append(['hooks', event], agent.hook(command));
    return present.filter((text) => !texts(agent.hook(command)).includes(text));
  });
  const { hooksOff } = agent;
  return [
    ...[...new Set(others)].map((text) => `${file.name} has the hook as "${text}", which was kept.`),
    ...(hooksOff && json.get(hooksOff.path) === hooksOff.value
      ? [`${file.name} turns all hooks off, with "${hooksOff.path.join('.')}".`]
      : []),
    ...syntaxRemarks(agent, file),
  ];
}

export function addServer(agent: ChatAgent, file: ProjectFile, [command, ...args]: string[]): string[] {
  const server = { command, args: [...args, 'mcp'], ...agent.serverFields };
  const isToml = agent.serverFile.endsWith('.toml');
  const present = isToml ? addTomlServer(file, server) : addJsonServer(file, server);
  const isOther = present !== undefined && !texts(server).every((word) => texts(present).includes(word));
  return [
    ...(isOther ? [`${file.name} has another server named "${SERVER}", which was kept.`] : []),
    ...(isToml ? featureRemarks(file) : syntaxRemarks(agent, file)),
  ];
}

/** Codex has the switch for its hooks in the file of its servers. */
function featureRemarks(file: ProjectFile): string[] {
  const { features } = parse(file.text, { integersAsBigInt: 'asNeeded' }) as {
    features?: { hooks?: unknown };
  };
  return features?.hooks === false ? [`${file.name} turns all hooks off, with "features.hooks".`] : [];
}

/** Gives the server of that name that was there, if any. */
function addJsonServer(file: ProjectFile, server: object): unknown {
  const json = new JsonEditor(file);
  const present = json.get(['mcpServers', SERVER]);
  if (present === undefined) json.add(['mcpServers', SERVER], server);
  return present;
}

/** A table at the end of the file leaves every line as it is. */
function addTomlServer(file: ProjectFile, server: object): unknown {
  const servers = (mistake: (error: TomlError) => Error): Record<string, unknown> | undefined => {
    try {
      return parse(file.text, { integersAsBigInt: 'asNeeded' }).mcp_servers as
        | Record<string, unknown>
        | undefined;
    } catch (error) {
      throw error instanceof TomlError ? mistake(error) : error;
    }
  };
  const cause = ({ message }: TomlError): string => message.split('\n')[0]?.replace(/^.*?: /, '') ?? '';
  const present = servers((error) => file.mistake(error, `it is not valid TOML (${cause(error)})`))?.[SERVER];
  if (present !== undefined) return present;
  const gap = file.text === '' ? '' : file.text.endsWith('\n') ? '\n' : '\n\n';
  file.text += `${gap}${stringify({ mcp_servers: { [SERVER]: server } }).trim()}\n`.replaceAll(
    '\n',
    file.eol,
  );
  const noRoom = (): Error =>
    file.mistake(
      null,
      '"mcp_servers" is not a table that can be added to',
      'Write each server as [mcp_servers.NAME].',
    );
  if (servers(noRoom)?.[SERVER] === undefined) throw noRoom();
  return undefined;
}

export function addSkill(file: ProjectFile, program: string[]): string[] {
  const skill = skillText(program.join(' '));
  if (file.text === '') file.text = skill;
  // Git may have checked it out with other line ends.
  return file.text.replaceAll('\r\n', '\n') === skill
    ? []
    : [`${file.name} differs from Pawl's skill, and was kept. For Pawl's, delete it and run this again.`];
}
