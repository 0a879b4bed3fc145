// What to start on Windows for a program's name. Node finds only .com and .exe files there and refuses batch
// files, yet npm installs every command as one. None goes through cmd.exe, which would read values as its own text.
import { win32 } from 'node:path';

export interface Start {
  argv: string[];
  env: Record<string, string>;
}

export interface Files {
  has(path: string): boolean;
  read(path: string): string;
}

type Environment = Record<string, string | undefined>;

const EXTENSIONS = ['.com', '.exe', '.cmd', '.bat'];
const BATCH = /\.(cmd|bat)$/i;
const SH = /^(ba)?sh(\.exe)?$/i;
/** The bash in these folders starts a Linux machine. */
const WSL = /\\(system32|windowsapps)\\[^\\]*$/i;

/** Of several spellings, Node hands a child the one that sorts first. */
export function windowsPathVariable(env: Environment): string {
  const spellings = Object.keys(env).filter((name) => name.toUpperCase() === 'PATH');
  return spellings.sort()[0] ?? 'PATH';
}

function onPath(name: string, env: Environment): string[] {
  const folders = (env[windowsPathVariable(env)] ?? '').replaceAll('"', '').split(';');
  return folders.filter(win32.isAbsolute).map((folder) => win32.join(folder, name));
}

/** Git brings shells that run in place. Its own program is one folder below its top, or two. */
export function gitShell(name: string, env: Environment, files: Files): string | undefined {
  return onPath('git.exe', env)
    .filter(files.has)
    .flatMap((git) => ['..', '..\\..'].map((top) => win32.join(git, '..', top, 'bin', `${name}.exe`)))
    .find(files.has);
}

export function findProgram(name: string, cwd: string, env: Environment, files: Files): string | undefined {
  const stems = win32.basename(name) === name ? onPath(name, env) : [win32.resolve(cwd, name)];
  const extensions = EXTENSIONS.includes(win32.extname(name).toLowerCase()) ? [''] : EXTENSIONS;
  const found = stems.flatMap((stem) => extensions.map((extension) => stem + extension)).find(files.has);
  if (!SH.test(name) || (found && !WSL.test(found))) return found;
  return gitShell(win32.parse(name).name, env, files) ?? found;
}

/** The command that a shim of npm's or of Pawl's passes its arguments to. */
function unwrap(shim: string, env: Environment, files: Files): Start | undefined {
  const { dir, name } = win32.parse(shim);
  const node = [win32.join(dir, 'node.exe'), ...onPath('node.exe', env)].find(files.has) ?? 'node';
  const ofNpm = win32.join(dir, 'node_modules', 'npm', 'bin', `${name}-cli.js`);
  if (files.has(ofNpm)) return { argv: [node, ofNpm], env: {} };

  const text = files.read(shim);
  const last = text.trimEnd().split('\n').at(-1) ?? '';
  const call = /^(?:@|endLocal [^"]*)?((?:"[^"]*" +)+)%\*$/.exec(last)?.[1];
  const known: Environment = {
    '%%': '%',
    '%dp0%': dir,
    '%_prog%': text.includes('SET "_prog=node"') ? node : undefined,
  };
  const variable = /%\w*%/g;
  if (!call || call.match(variable)?.some((each) => known[each] === undefined)) return undefined;
  const expand = (word: string): string => word.replace(variable, (each) => known[each] ?? each);
  const settings = [...text.matchAll(/^@set "(\w+)=([^"]*)"/gm)];
  return {
    argv: (call.match(/"[^"]*"/g) ?? []).map((word) => expand(word.slice(1, -1))),
    env: Object.fromEntries(settings.map(([, key = '', value = '']) => [key, expand(value)])),
  };
}

/** A program that is not found is left for the spawn to report. */
export function windowsStart({ argv, env }: Start, cwd: string, files: Files): Start {
  const [name = '', ...args] = argv;
  const program = findProgram(name, cwd, env, files) ?? name;
  if (!BATCH.test(program) || !files.has(program)) return { argv: [program, ...args], env };
  const inner = unwrap(program, env, files);
  if (!inner) throw new Error(`${program} is a batch file, which needs a shell: write "run" as a string`);
  return { argv: [...inner.argv, ...args], env: { ...env, ...inner.env } };
}
