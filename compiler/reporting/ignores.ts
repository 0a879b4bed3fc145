// Comments that silence a warning or a hint: `# pawl-ignore: CODE`, or `<!-- pawl-ignore: CODE -->` in Markdown.
import type { Diagnostic } from '../diagnostic';
import type { Source, Span } from '../files/source';
import { groupBy } from '../group-by';

export interface Ignore {
  file: string;
  /** Empty if the comment names none. */
  code: string;
  at: Span;
  /** The span to delete to remove the comment. Undefined if the comment also names another code. */
  removal: Span | undefined;
  /** The lines that the comment covers: one, or all those of a multi-line value. */
  firstLine: number;
  lastLine: number;
}

const DIRECTIVE = /(?:#|<!--)[ \t]*pawl-ignore(?![\w-]):?[ \t]*/;
const CODE = /(\w+(?:-\w+)*)([ \t]*,[ \t]*)?/gy;

export function startsWithIgnore(comment: string): boolean {
  return comment.search(DIRECTIVE) === 0;
}

/** Gives a function that finds the comment which silences a diagnostic. Errors are never silenced. */
export function ignoreFinder(ignores: Ignore[]): (diagnostic: Diagnostic) => Ignore | undefined {
  const byCode = groupBy(ignores, ({ code }) => code);
  return ({ file, line, code, severity }) =>
    severity === 'error' || code === 'bad-ignore'
      ? undefined
      : byCode
          .get(code)
          ?.find((ignore) => ignore.firstLine <= line && line <= ignore.lastLine && ignore.file === file);
}

/** `comments` are all of a file's comments, in order. `values` are the spans of its multi-line values. */
export function readIgnores(source: Source, comments: Span[], values: Span[]): Ignore[] {
  if (!source.text.includes('pawl-ignore')) return [];
  const [lastOf, firstOf] = [new Map<number, number>(), new Map<number, number>()];
  for (const { line, endLine } of values.map((value) => source.range(value))) {
    lastOf.set(line, endLine);
    firstOf.set(endLine, line);
  }
  // From the bottom up, so that consecutive comments all apply to the first line below them.
  const targets = new Map<number, number>();
  const found = comments.toReversed().map((comment) => {
    const { line, endLine } = source.range(comment);
    const alone = isAlone(source, comment);
    const target = alone ? (targets.get(endLine + 1) ?? endLine + 1) : line;
    if (alone) targets.set(line, target);
    const lines = { firstLine: firstOf.get(target) ?? target, lastLine: lastOf.get(target) ?? target };
    return codesIn(source, comment, alone).map((named) => ({ file: source.file, ...named, ...lines }));
  });
  return found.reverse().flat();
}

function isAlone(source: Source, { start, end }: Span): boolean {
  const before = source.slice({ start: source.lineAt(start).start, end: start });
  return !/\S/.test(before) && !/\S/.test(source.slice({ start: end, end: source.lineAt(end).end }));
}

function codesIn(source: Source, comment: Span, alone: boolean): Pick<Ignore, 'code' | 'at' | 'removal'>[] {
  const text = source.slice(comment);
  const directive = DIRECTIVE.exec(text);
  // A directive at the end of a commented-out line is itself commented out.
  if (!directive || (directive.index > 0 && (alone || !text.startsWith('#')))) return [];
  const whole = { start: comment.start + directive.index, end: comment.start + text.trimEnd().length };
  const from = directive.index + directive[0].length;
  const codes: { code: string; at: Span }[] = [];
  for (const { index, 1: code = '', 2: comma } of text.slice(from).matchAll(CODE)) {
    const start = comment.start + from + index;
    codes.push({ code, at: { start, end: start + code.length } });
    if (!comma) break;
  }
  if (codes.length === 0) return [{ code: '', at: whole, removal: undefined }];
  const removal = codes.length === 1 ? removalOf(source, whole, alone) : undefined;
  return codes.map((named) => ({ ...named, removal }));
}

function removalOf(source: Source, { start, end }: Span, alone: boolean): Span {
  const first = source.lineAt(start).start;
  if (!alone) return { start: first + source.slice({ start: first, end: start }).trimEnd().length, end };
  const last = source.lineAt(end).end;
  const ending = source.text.startsWith('\r\n', last) ? 2 : 1;
  return { start: first, end: Math.min(last + ending, source.text.length) };
}

/** Markdown's single-line comments, outside fenced and inline code. */
export function markdownComments({ text }: Source): Span[] {
  const comments: Span[] = [];
  let fence = '';
  for (const { index, 0: line } of text.matchAll(/[^\r\n]+/g)) {
    const marker = /^(?:`{3,}|~{3,})/.exec(line.trimStart())?.[0];
    if (marker?.startsWith(fence)) fence = fence ? '' : marker;
    const [start, close] = [line.lastIndexOf('<!--'), line.lastIndexOf('-->')];
    if (fence || start < 0 || close < start || line.slice(close).includes('`')) continue;
    comments.push({ start: index + start, end: index + close + '-->'.length });
  }
  return comments;
}
