// What a judge is shown of the changes: every file's name, and as much of the diff as fits, source first.
import type { Change } from '../../../summary';

/** A judge can read the files themselves, so a longer diff is cut. */
const LONGEST_PATCH = 200_000;
const CUT = '[The diff is cut here.]';

const LOCK_FILE =
  /(?:^|\/)(?:[^/]+[.-]lock(?:\.(?:json|ya?ml))?|[^/]+\.lockfile|npm-shrinkwrap\.json|go\.(?:work\.)?sum|Package\.resolved)$/;
/** By name alone, since the work can write `.gitattributes`. */
const GENERATED =
  /(?:^|\/)(?:dist|build|out|target|coverage|vendor|node_modules|(?:__)?generated(?:__)?)\/|[._](?:min\.(?:js|css)|map|snap|svg|pb\.go|pb2\.py|generated\.\w+)$/;
const DATA = /\.(?:jsonl?|csv|tsv|txt|log|xml|md)$/;

/** Git takes a file with one NUL byte for binary, and shows nothing of it. These still run with one. */
export const SOURCE_GLOBS =
  'js cjs mjs jsx ts cts mts tsx py rb sh bash go rs java kt c h cc cpp cs php pl lua swift'
    .split(' ')
    .map((ending) => `*.${ending}`);

interface FileDiff {
  path: string;
  text: string;
}

export function hasBinaryFile(patch: string): boolean {
  return patch.includes('\nBinary files ');
}

/** `source` is the patch of the files of `SOURCE_GLOBS` as text. `cut` names the files that are not shown whole. */
export function showDiff(changes: Change[], patch: string, source: string): { text: string; cut: string[] } {
  const asText = new Map(split(source).map(({ path, text }) => [path, text.replaceAll('\0', '␀')]));
  const files = split(patch).map(({ path, text }) => ({
    path,
    text: (hasBinaryFile(text) && asText.get(path)) || text,
  }));
  // Small files get their room first, so that a large one cannot push them out.
  let room = LONGEST_PATCH;
  const cut: FileDiff[] = [];
  const whole: FileDiff[] = [];
  let partial = '';
  for (const file of files.toSorted((a, b) => rank(a) - rank(b) || a.text.length - b.text.length)) {
    if (file.text.length <= room) whole.push(file);
    else {
      partial ||= `${file.text.slice(0, room)}\n${CUT}`;
      cut.push(file);
    }
    room -= file.text.length;
  }
  const shown = whole.sort((a, b) => rank(a) - rank(b) || Number(a.path > b.path) - Number(a.path < b.path));
  const list = [
    ...changes.map(({ kind, path }) => `# ${kind} ${JSON.stringify(path)}\n`),
    ...cut.map(({ path }) => `# not shown whole, so read it: ${JSON.stringify(path)}\n`),
  ];
  return {
    text: [...list, ...shown.map(({ text }) => text), partial].join(''),
    cut: cut.map(({ path }) => path),
  };
}

/** Every line of a file's content has a sign before it, so none can pass for a header. */
function split(patch: string): FileDiff[] {
  return patch
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean)
    .map((text) => {
      const header = text.slice(0, text.indexOf('\n'));
      const [, same, last = header] = /^diff --git (?:a\/(.+) b\/\1|.* "?b\/(.+?)"?)$/s.exec(header) ?? [];
      return { path: same ?? last, text };
    });
}

function rank({ path }: FileDiff): number {
  return LOCK_FILE.test(path) ? 3 : GENERATED.test(path) ? 2 : DATA.test(path) ? 1 : 0;
}
