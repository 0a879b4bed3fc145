// Adds to a JSON file that may have comments. It only inserts text, where the library's own edits would lay out the neighbours anew.
import {
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser/lib/esm/main.js';
import type { ProjectFile } from './project-files';

export class JsonEditor {
  constructor(private readonly file: ProjectFile) {
    if (stripComments(file.text).trim() === '')
      file.text += `${/[^\n]$/.test(file.text) ? file.eol : ''}{}${file.eol}`;
  }

  /** Whether the file has comments, and whether it has trailing commas. */
  get extensions(): { comments: boolean; commas: boolean } {
    const errors: ParseError[] = [];
    parseTree(this.file.text, errors);
    return { comments: stripComments(this.file.text) !== this.file.text, commas: errors.length > 0 };
  }

  get(path: string[]): unknown {
    const { node, missing } = this.nearest(path);
    return missing.length === 0 ? getNodeValue(node) : undefined;
  }

  /** For a key that the file lacks. */
  add(path: string[], value: unknown): void {
    const { node, missing } = this.nearest(path);
    const [key, ...rest] = missing;
    this.insert(
      node,
      `${JSON.stringify(key)}: `,
      rest.reduceRight((inner, name) => ({ [name]: inner }), value),
    );
  }

  append(path: string[], item: unknown): void {
    const { node, missing } = this.nearest(path);
    if (missing.length > 0) this.add(path, [item]);
    else if (node.type === 'array') this.insert(node, '', item);
    else throw this.file.mistake(node.offset, `"${path.join('.')}" is not a list`);
  }

  private root(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.file.text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (root && !first) return root;
    const words = first ? printParseErrorCode(first.error).replace(/\B[A-Z](?=[a-z])/g, ' $&') : 'no value';
    throw this.file.mistake(first?.offset ?? 0, `it is not valid JSON (${words.toLowerCase()})`);
  }

  /** The deepest value on a path, and the keys that are missing below it. */
  private nearest(path: string[]): { node: Node; missing: string[] } {
    let node = this.root();
    for (const [at, key] of path.entries()) {
      const name = at === 0 ? 'it' : `"${path.slice(0, at).join('.')}"`;
      if (node.type !== 'object') throw this.file.mistake(node.offset, `${name} is not an object`);
      // Of two equal keys, an agent reads the last.
      const value = node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
      if (!value) return { node, missing: path.slice(at) };
      node = value;
    }
    return { node, missing: [] };
  }

  private insert(parent: Node, label: string, value: unknown): void {
    const { text, eol } = this.file;
    const close = parent.offset + parent.length - 1;
    const last = parent.children?.at(-1);
    const afterLast = last ? last.offset + last.length : parent.offset + 1;
    // After any comment, so that one stays beside what it is about.
    const end = text.slice(0, close).trimEnd().length;
    const hasComma = stripComments(text.slice(afterLast, close)).includes(',');
    const closesOnOwnLine = text.slice(end, close).includes('\n');
    let added = ` ${label}${JSON.stringify(value)}`;
    if (closesOnOwnLine || !last) {
      const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
      const outer = indentAt(text, parent.offset);
      const isBelow = last && text.slice(parent.offset, last.offset).includes('\n');
      const line = eol + (isBelow ? indentAt(text, last.offset) : outer + step);
      const closing = closesOnOwnLine ? '' : eol + outer;
      added = line + label + laidOut(value, step).replaceAll('\n', line) + (hasComma ? ',' : '') + closing;
    }
    // Spaces that end a line stay on it.
    const at = closesOnOwnLine ? end + text.slice(end).search(/\r?\n/) : end;
    const comma = last && !hasComma ? ',' : '';
    this.file.text = text.slice(0, afterLast) + comma + text.slice(afterLast, at) + added + text.slice(at);
  }
}

/** A list of words stays on one line, as Prettier and Biome have it, since a project's gate may check the layout. */
function laidOut(value: unknown, step: string): string {
  return JSON.stringify(value, null, step).replace(
    /\[\n\s*("[^\]]*")\n\s*\]/g,
    (_, words: string) => `[${words.replace(/\n\s*/g, ' ')}]`,
  );
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}
