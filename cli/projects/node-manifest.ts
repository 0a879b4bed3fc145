// Reads a package.json, which may hold anything.
import type { ProjectFolder } from './folder';

type Texts = Record<string, string>;

export interface Manifest {
  name: unknown;
  /** The paths in `main` and `exports`. */
  entries: string;
  scripts: Texts;
  dependencies: Texts;
  workspaces: boolean;
}

export function readManifest(folder: ProjectFolder, path: string): Manifest {
  const { name, main, exports, scripts, dependencies, devDependencies, workspaces } = parsed(
    folder.read(path),
  );
  return {
    name,
    entries: JSON.stringify([main, exports]),
    // `npm init` writes a test script that only fails.
    scripts: texts(scripts, (script) => !script.includes('no test specified')),
    dependencies: { ...texts(dependencies), ...texts(devDependencies) },
    workspaces: Boolean(workspaces),
  };
}

export function dependenciesOf(manifest: Manifest | undefined): [name: string, range: string][] {
  return Object.entries(manifest?.dependencies ?? {});
}

function parsed(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

function texts(value: unknown, keep = (_text: string): boolean => true): Texts {
  return Object.fromEntries(
    Object.entries(value ?? {}).filter(([, text]) => typeof text === 'string' && keep(text)),
  );
}
