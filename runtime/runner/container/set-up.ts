// What a container is given: its mounts, and the script that starts its command. The image's sh reads that from
// its input, so that no value is on a command line, in a file or in the engine's records.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Invocation } from '../../core/actions';
import { repositoryAt } from '../../store/find-store';
import { lockFile } from '../../store/layout';
import { bundle } from '../../system/installation';
import { removeFolder } from '../../system/remove-folder';
import { quoteForSh, scriptExtension } from '../../system/shells';

const KIT = '/.pawl/kit';
const DIST = '/.pawl/dist';

// Only a slow answer makes a step use flock, so without this look its lack would show at random.
const SHIM = `#!/bin/sh
for program in node flock; do
  command -v $program >/dev/null && continue
  echo "error: pawl needs Node 20.19 or later and flock, and this image has no $program on its PATH. Add it, or call pawl from a stage without a container." >&2
  exit 127
done
exec node ${DIST}/cli.js "$@"
`;

const DEFAULT_SHELL =
  'if command -v bash >/dev/null; then set -- "$(command -v bash)" -eo pipefail; else set -- /bin/sh -e; fi';

/** The files that Pawl brings into one container. */
export class ContainerFiles {
  readonly mounts: Mount[];

  constructor(private readonly folder: string) {
    // A kill may have left the last one.
    this.remove();
    mkdirSync(join(folder, 'bin'), { recursive: true });
    writeFileSync(join(folder, 'bin', 'pawl'), SHIM, { mode: 0o755 });
    this.mounts = [
      { source: folder, target: KIT },
      { source: dirname(bundle('cli')), target: DIST, readonly: true },
    ];
  }

  /** Whether the command started. No exit code can tell, since the work may end with one of the engine's. */
  get started(): boolean {
    return existsSync(join(this.folder, 'started'));
  }

  /** The text for sh. `cwd` is absolute. */
  entry({ command, env, cwd }: Invocation): string {
    const orSay = (message: string): string => `|| { printf '%s\\n' ${quoteForSh(message)}; exit 1; }`;
    return [
      // In braces, none of it runs unless all of it has arrived.
      '{',
      'exec 2>&1',
      this.setArguments(command),
      `cd ${quoteForSh(cwd)} 2>/dev/null ${orSay(`the container has no folder ${JSON.stringify(cwd)}. Create it first, or correct cwd`)}`,
      // The user is often one that the image has no home for.
      '[ -w "$HOME" ] && [ "$HOME" != / ] || export HOME=/tmp',
      ...Object.entries(env).map(([name, value]) => `export ${quoteForSh(`${name}=${value}`)}`),
      `export PATH="${KIT}/bin:$PATH"`,
      `command -v -- "$1" >/dev/null || { printf 'the image has no program "%s". Use one that has it, or correct its name\\n' "$1"; exit 1; }`,
      `: > ${KIT}/started`,
      'exec "$@" </dev/null',
      '}\n',
    ].join('\n');
  }

  remove(): void {
    removeFolder(this.folder);
  }

  private setArguments(command: Invocation['command']): string {
    const set = (argv: string[]): string => `set -- ${argv.map(quoteForSh).join(' ')}`;
    if ('argv' in command) return set(command.argv);
    const name = `script${scriptExtension(command.shell?.[0] ?? '')}`;
    writeFileSync(join(this.folder, name), command.script);
    return `${command.shell ? set(command.shell) : DEFAULT_SHELL}\nset -- "$@" ${KIT}/${name}`;
  }
}

/** A folder keeps its path in the container, so that every path that a command is given works. */
export interface Mount {
  source: string;
  target: string;
  readonly?: true;
}

/** `folder` is the workspace, or its place in a worktree. `linked` is where that worktree's links lead. */
export function sharedFolders(folder: string, runDir: string, linked: string[]): Mount[] {
  const repository = repositoryAt(folder);
  // Git needs the whole work tree, and a worktree's `.git` only points into the repository.
  const forGit = repository ? [repository.top, repository.gitDir, repository.commonDir] : [];
  // A step looks at the run's lock to see whether its owner lives.
  const paths = [
    ...new Set([folder, ...forGit, runDir, dirname(lockFile(runDir)), ...linked.filter(existsSync)]),
  ];
  return paths
    .filter((path) => !paths.some((outer) => path.startsWith(outer + sep)))
    .map((path) => ({ source: path, target: path }));
}

/** Both engines read `--mount` as a line of CSV, whereas `--volume` has no way to quote a colon. */
export function mountOption({ source, target, readonly }: Mount): string {
  const fields = [`source=${source}`, `target=${target}`].map((field) => `"${field.replaceAll('"', '""')}"`);
  return `--mount=type=bind,${fields.join(',')}${readonly ? ',readonly' : ''}`;
}
