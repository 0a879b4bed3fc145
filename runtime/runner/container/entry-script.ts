// How a command starts inside a container. The image's sh reads all of it from its input, so that no value is on
// a command line, in a file or in the engine's records.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Invocation } from '../../core/actions';
import { bundle } from '../../system/installation';
import { quoteForSh, scriptExtension } from '../../system/shells';
import type { Mount } from './mounts';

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
    rmSync(this.folder, { recursive: true, force: true });
  }

  private setArguments(command: Invocation['command']): string {
    const set = (argv: string[]): string => `set -- ${argv.map(quoteForSh).join(' ')}`;
    if ('argv' in command) return set(command.argv);
    const name = `script${scriptExtension(command.shell?.[0] ?? '')}`;
    writeFileSync(join(this.folder, name), command.script);
    return `${command.shell ? set(command.shell) : DEFAULT_SHELL}\nset -- "$@" ${KIT}/${name}`;
  }
}
