// Projects with a package.json.
import { dirname, join } from 'node:path';
import { isInside } from '../../runtime/store/run-location';
import { ProjectFolder } from './folder';
import { commandsFor, type Found, type SetUp } from './kind';
import { dependenciesOf, type Manifest, readManifest } from './node-manifest';
import { NODE_TESTS, nodeRunner } from './node-runners';

const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'npm-shrinkwrap.json': 'npm',
  'package-lock.json': 'npm',
};

const OUTPUT = 'dist|build|lib|out|esm|cjs|es|types|\\.next|\\.nuxt|\\.output|\\.svelte-kit|\\.turbo';
const INSTALLED =
  'node_modules|\\.yarn|\\.pnp\\..*|\\.husky|\\.nyc_output|\\.eslintcache|.*\\.tsbuildinfo|.*\\.tgz';

const IMPORT = /\b(?:from|import|require)[ (]*['"]([^'"\n]+)/g;

/** Runs a script in each package of a monorepo that has it. */
const IN_EACH: Record<string, (task: string) => string> = {
  npm: (task) => `npm run ${task} --workspaces --if-present`,
  pnpm: (task) => `pnpm --recursive --if-present run ${task}`,
};

export function nodeProject(folder: ProjectFolder): Found | undefined {
  if (!folder.has('package.json')) return undefined;
  const manifest = readManifest(folder, 'package.json');
  const { scripts } = manifest;
  const around = foldersAround(folder);
  const lockfiles = Object.entries(LOCKFILES);
  const [, manager = 'npm'] =
    [folder, ...around].flatMap((each) => lockfiles.filter(([name]) => each.has(name)))[0] ?? [];
  const packages = folder.files
    .filter((path) => path.endsWith('/package.json'))
    .map((path) => readManifest(folder, path));
  const isMonorepo = manifest.workspaces || (folder.has('pnpm-workspace.yaml') && packages.length > 0);
  const inEach = isMonorepo ? IN_EACH[manager] : undefined;
  const commands = commandsFor(
    (task) => task in scripts || (inEach !== undefined && packages.some((each) => task in each.scripts)),
    (task) => (task in scripts || !inEach ? `${manager} run ${task}` : inEach(task)),
  );
  const builds = ['build', 'pretest', 'prepare', 'postinstall'].some((task) => task in scripts);
  const compiles = builds || commands.build || /\b(?:tsc|build|compile)\b/.test(scripts.test ?? '');
  return {
    commands,
    runner: nodeRunner(manifest, manager),
    usesBuild: commands.build ? usesBuild(folder, manifest, isMonorepo) : undefined,
    setUp: installation(folder, around, [manifest, ...(isMonorepo ? packages : [])]),
    remade: new RegExp(`^(?:${INSTALLED}${compiles ? `|${OUTPUT}` : ''})$`),
    tests: NODE_TESTS,
  };
}

/** Those above it in its repository, nearest first. */
function foldersAround({ path, top }: ProjectFolder): ProjectFolder[] {
  const above = dirname(path);
  if (top === undefined || above === path || !isInside(top, above)) return [];
  const folder = new ProjectFolder(above);
  return [folder, ...foldersAround(folder)];
}

function usesBuild(
  folder: ProjectFolder,
  { name, entries, scripts }: Manifest,
  isMonorepo: boolean,
): Found['usesBuild'] {
  const { test = '', pretest = '', build } = scripts;
  const testing = `${pretest} && ${test}`;
  if (/\b(?:npm|pnpm|yarn|bun)\b[^&]* build(?:\s|$)/.test(testing) || (build && testing.includes(build)))
    return undefined;
  const outputs = OUTPUT.split('|').filter(
    (output) => !folder.files.some((path) => path.startsWith(`${output}/`)),
  );
  const output = new RegExp(`(?:^|\\s|\\./)(?:${outputs.join('|')})(?:[/'"\\s]|$)`);
  const isBuilt = (from: string): boolean =>
    output.test(from) ||
    ((from === name || /^[./]+$/.test(from)) && output.test(entries.replaceAll('"', ' ')));
  const importsBuilt = (path: string): boolean =>
    [...folder.read(path).matchAll(IMPORT)].some(([, from = '']) => isBuilt(from));
  const isSeen =
    output.test(test) || folder.files.some((path) => NODE_TESTS.files.test(path) && importsBuilt(path));
  return isSeen || isMonorepo ? 'yes' : 'perhaps';
}

/** The first of `manifests` is the project's own, and the rest are its workspaces'. */
function installation(folder: ProjectFolder, around: ProjectFolder[], manifests: Manifest[]): SetUp {
  const [lockfile, manager] = Object.entries(LOCKFILES).find(([name]) => folder.files.includes(name)) ?? [];
  const declared = manifests.flatMap(dependenciesOf);
  const installed = installedPackages(folder);
  if (!lockfile) {
    if (around.some((each) => each.has('node_modules')))
      return { obstacle: 'its dependencies are installed in a folder above this one' };
    if (declared.length > 0 || manifests.length > 1)
      return { obstacle: 'git has no lockfile to install the dependencies from' };
    return installed[0] ? { obstacle: `no manifest names node_modules/${installed[0]}` } : { steps: [] };
  }
  const locked = folder.read(lockfile);
  const isLocked = (name: string): boolean =>
    lockfile === 'bun.lockb' ? locked.includes(name) : mentions(locked, name);
  const stray = installed.find((name) => !isLocked(name) && !manifests.some((each) => each.name === name));
  if (stray) return { obstacle: `${lockfile} does not name node_modules/${stray}` };
  const [outside] = manifests[0] ? dependenciesOf(manifests[0]).filter(([, range]) => isOutside(range)) : [];
  if (outside) return { obstacle: `the dependency ${outside[0]} lies outside this folder` };
  const [unlocked] = dependenciesOf(manifests[0]).find(([name]) => !isLocked(name)) ?? [];
  if (unlocked) return { obstacle: `${lockfile} does not name the dependency ${unlocked}` };
  if (declared.length === 0 && manifests.length === 1 && !installsMore(manifests[0])) return { steps: [] };
  const frozen = manager === 'yarn' && locked.includes('__metadata:') ? '--immutable' : '--frozen-lockfile';
  // A worktree shares the repository's hooks, which must not come to point into it.
  const noHooks = manifests.some(installsMore) ? 'CI=true HUSKY=0 ' : '';
  return { steps: [noHooks + (manager === 'npm' ? 'npm ci' : `${manager} install ${frozen}`)] };
}

function installsMore(manifest: Manifest | undefined): boolean {
  return (
    ['prepare', 'postinstall'].some((task) => manifest?.scripts[task]) ||
    dependenciesOf(manifest).some(([name]) => name.endsWith('lefthook'))
  );
}

function isOutside(range: string): boolean {
  return /^(?:file:|link:|portal:)?(?:\.\.|~\/|\/)/.test(range);
}

/** Whether a package's name stands in a lockfile of any format, and not as part of a longer name. */
function mentions(lockfile: string, name: string): boolean {
  const forms = [
    `node_modules/${name}"`,
    `"${name}": {`,
    `\n${name}@`,
    `"${name}@`,
    `'${name}@`,
    `'${name}':`,
  ];
  return [...forms, ` ${name}@`, ` ${name}:`, ` /${name}@`].some((form) => lockfile.includes(form));
}

function installedPackages(folder: ProjectFolder): string[] {
  const names = (path: string): string[] =>
    folder.entries(path).flatMap(({ name }) => (name.startsWith('.') ? [] : name));
  return names('node_modules').flatMap((name) =>
    name.startsWith('@') ? names(join('node_modules', name)).map((inner) => `${name}/${inner}`) : name,
  );
}
