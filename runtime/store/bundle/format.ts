// A bundle's bytes:
//   pawl bundle 1
//   the manifest, as a line of JSON
//   for each entry a line of JSON, and after a file's its bytes
//   {"kind":"checkpoints"}, and a git pack that runs up to the last line
//   the SHA-256 of all that, in hex
/** Format 2 may have `left-out.json`. A bundle without it is written as format 1. */
export const BUNDLE_FORMAT = 2;
export const OPENING = 'pawl bundle ';
export const TRAILER_BYTES = 65;
export const CHUNK_BYTES = 256 * 1024;

export interface Manifest {
  run: string;
  /** Commits by which a clone of the run's repository is known. */
  commits: string[];
  /** The workspace's path in its work tree. */
  workspace: string;
}

/** A path is relative to the run's folder, and comes after the folder that holds it. */
export type Entry =
  | { kind: 'folder'; path: string }
  | { kind: 'file'; path: string; size: number; executable: boolean }
  | { kind: 'link'; path: string; target: string };

export const CHECKPOINTS = { kind: 'checkpoints' } as const;

export const IN_ARTIFACTS = /^attempts\/[^/]+\/artifacts\/./s;

/**
 * The files of a run that go into a bundle. The rest is about one machine's processes, or is an attempt's `outputs`, which is
 * masked only once its work has ended.
 */
const BUNDLED: Record<Entry['kind'], RegExp> = {
  folder: /^(values|attempts(\/[\w-]+(\/artifacts)?)?)$/,
  file: /^(journal\.jsonl|plan\.json|left-out\.json|hook-\w+\.log|values\/\w+\.json|attempts\/[\w-]+\/(?!(outputs|artifacts)$)[\w.-]+)$/,
  link: IN_ARTIFACTS,
};

export function isBundled(kind: Entry['kind'], path: string): boolean {
  return (
    Object.hasOwn(BUNDLED, kind) && staysInside(path) && (IN_ARTIFACTS.test(path) || BUNDLED[kind].test(path))
  );
}

/** Whether a path leads down from a folder, by its text alone. */
export function staysInside(path: string): boolean {
  const odd = process.platform === 'win32' ? /[\0\\:]|^[. ]*$/ : /\0|^\.{0,2}$/;
  return !path.split('/').some((name) => odd.test(name));
}

export function isManifest(value: unknown): value is Manifest {
  const { run, commits, workspace } = Object(value);
  return (
    typeof run === 'string' &&
    Array.isArray(commits) &&
    commits.every((id) => typeof id === 'string' && /^[0-9a-f]{40,64}$/.test(id)) &&
    typeof workspace === 'string' &&
    (workspace === '' || (staysInside(workspace) && !/(^|\/)\.(git|pawl)(\/|$)/i.test(workspace)))
  );
}

export function isEntry(value: unknown): value is Entry {
  const { kind, path, size, target } = Object(value);
  if (typeof path !== 'string' || !isBundled(kind, path)) return false;
  if (kind === 'link') return typeof target === 'string' && /^[^\0]+$/.test(target);
  return kind === 'folder' || (Number.isSafeInteger(size) && size >= 0);
}
