// A guess at a project's modules, for a job that changes each of them.
import type { ProjectFolder } from './folder';

const HOMES = ['packages', 'crates', 'apps', 'services', 'modules', 'pkg', 'internal', 'src', 'lib'];
const NOT_A_MODULE =
  /^[._]|(?:^|[._-])(?:tests?|specs?|bench|fixtures|d)(?:$|[._-])|\.(?:md|json|ya?ml|toml|txt)$/i;
const MOST_MODULES = 100;

/** What lies directly in the first of the usual folders that has any. Empty if there are too many to list. */
export function modulesOf({ files }: ProjectFolder): string[] {
  const inside = (home: string): string[] => {
    const names = files.flatMap((path) => (path.startsWith(`${home}/`) ? (path.split('/')[1] ?? []) : []));
    return [...new Set(names)].filter((name) => !NOT_A_MODULE.test(name)).map((name) => `${home}/${name}`);
  };
  const found = HOMES.map(inside).find((names) => names.length > 0) ?? [];
  return found.length <= MOST_MODULES ? found.sort() : [];
}
