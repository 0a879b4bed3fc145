// Formats whose parts are ranges of the text, so that putting one back keeps the rest byte for byte.

import { groupBy } from '../../../compiler/group-by';
import { type Format, type Part, Unreadable, type WantedParts } from './format';

/** What holds parts, with the text that makes an empty one. */
export interface Container {
  id: string;
  open: string;
  close: string;
}

export interface RangePart extends Part {
  start: number;
  end: number;
  /** Outermost first. Null for a part that comes and goes with its container. */
  containers: Container[] | null;
  /** A separator that it may lack where it comes last, and needs anywhere else. */
  ending?: string;
}

export interface Layout {
  /** Several may share a key. */
  parts: RangePart[];
  /** Where a part can be added to each container. That of the file itself has the id ''. */
  openings: Map<string, number>;
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

type Read = (text: string, targets: string[]) => Layout;

export function rangeFormat(read: Read, marker?: RegExp): Format {
  return {
    marker,
    parts: (text, targets) => [...byKey(read(text, targets)).values()].flatMap(joined),
    withParts: (text, wanted, targets) => withParts(text, wanted, (each) => read(each, targets)),
  };
}

function byKey({ parts }: Layout): Map<string, RangePart[]> {
  return groupBy(parts, ({ key }) => key);
}

function joined(same: RangePart[]): Part[] {
  return same.slice(0, 1).map((first) => ({ ...first, value: same.map(({ value }) => value).join('\n') }));
}

/** Where the blanks before an offset begin, if they reach the start of the line. */
function lineStart(text: string, offset: number): number | undefined {
  let at = offset;
  while (text[at - 1] === ' ' || text[at - 1] === '\t') at--;
  return at === 0 || text[at - 1] === '\n' ? at : undefined;
}

function removal(text: string, { start, end }: RangePart): Edit {
  const from = lineStart(text, start);
  const rest = /^[ \t]*\r?\n/.exec(text.slice(end, end + 200))?.[0];
  return from !== undefined && rest
    ? { start: from, end: end + rest.length, text: '' }
    : { start, end, text: '' };
}

function insertion(text: string, offset: number, lines: string[]): Edit {
  const at = lineStart(text, offset);
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const added = [...(at === undefined ? [''] : []), ...lines.filter(Boolean), ''].join(newline);
  return { start: at ?? offset, end: at ?? offset, text: added };
}

function applied(text: string, edits: Edit[]): string {
  let result = '';
  let at = 0;
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(at, Math.max(at, edit.start)) + edit.text;
    at = Math.max(at, edit.end);
  }
  return result + text.slice(at);
}

function withParts(text: string, wanted: WantedParts, read: (text: string) => Layout): string {
  const sources = new Map([...new Set(wanted.values())].map((each) => [each, byKey(read(each ?? text))]));
  const present = byKey(read(text));
  const edits: Edit[] = [];
  const missing: { containers: Container[]; lines: string }[] = [];
  for (const [key, source] of wanted) {
    const old = present.get(key) ?? [];
    const parts = source === undefined ? [] : (sources.get(source)?.get(key) ?? []);
    for (const part of old.slice(parts.length)) edits.push(removal(text, part));
    for (const [at, { start, end, containers, ending = '' }] of parts.entries()) {
      const [from, replaced] = [source ?? '', old[at]];
      const written = from.slice(start, end);
      if (replaced) edits.push({ ...replaced, text: written.endsWith(ending) ? written : written + ending });
      else if (containers)
        missing.push({ containers, lines: from.slice(lineStart(from, start) ?? start, end) });
    }
  }

  let result = applied(text, edits);
  // An insertion may make a container that the next one needs.
  for (const same of groupBy(missing, ({ containers }) => containers.at(-1)?.id).values()) {
    const { openings } = read(result);
    const containers = same[0]?.containers ?? [];
    const depth = containers.findLastIndex(({ id }) => openings.has(id));
    const offset = openings.get(containers[depth]?.id ?? '');
    if (offset === undefined) throw new Unreadable();
    const made = containers.slice(depth + 1);
    const lines = [
      ...made.map(({ open }) => open),
      ...same.map((part) => part.lines),
      ...made.map(({ close }) => close).reverse(),
    ];
    result = applied(result, [insertion(result, offset, lines)]);
  }
  return result;
}
