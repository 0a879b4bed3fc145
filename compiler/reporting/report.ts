import { CODES, type Code } from '../codes';
import type { Diagnostic } from '../diagnostic';
import type { Source, Span } from '../files/source';
import { type Ignore, ignoreFinder } from './ignores';
import { didYouMean } from './suggest';

/** The limit on comparisons for "Did you mean", or 10,000 unknown names would each meet 10,000 known ones. */
const COMPARISONS = 200_000;

/** Edits to the file that is reported on. They do not overlap. */
export interface Fix {
  title: string;
  edits: (Span & { text: string })[];
}

/** Collects one file's diagnostics. */
export class Report {
  /** Whether any diagnostic so far is an error. */
  failed = false;
  /** The file's comments that silence a warning. */
  ignores: Ignore[] = [];
  /** The warnings that are only hints in this file. */
  hints: Code[] = [];
  readonly #found = new Map<string, Diagnostic>();
  readonly #starts = new Map<Code, number[]>();
  #comparisons = COMPARISONS;

  constructor(readonly source: Source) {}

  /** Adds a diagnostic, once for each code and span, since aliases may repeat one mistake many times. */
  add(code: Code, at: Span, message: string, fix?: Fix): void {
    const key = `${code} ${at.start} ${at.end}`;
    if (this.#found.has(key)) return;
    const severity = this.hints.includes(code) ? 'hint' : CODES[code].severity;
    this.failed ||= severity === 'error';
    const starts = this.#starts.get(code) ?? [];
    starts.push(at.start);
    this.#starts.set(code, starts);
    this.#found.set(key, {
      file: this.source.file,
      ...this.source.range(at),
      severity,
      code,
      message,
      ...(fix && {
        fix: {
          title: fix.title,
          edits: fix.edits.map(({ text, ...span }) => ({ ...this.source.range(span), text })),
        },
      }),
    });
  }

  /** Whether a diagnostic with this code starts inside the span. */
  has(code: Code, { start, end }: Span): boolean {
    return this.#starts.get(code)?.some((at) => start <= at && at < end) ?? false;
  }

  didYouMean(word: string, candidates: Iterable<string>): string | undefined {
    const affordable: string[] = [];
    for (const candidate of candidates) {
      if (this.#comparisons-- <= 0) break;
      affordable.push(candidate);
    }
    return didYouMean(word, affordable);
  }

  /** Spends comparisons from the limit on suggestions, and tells whether there were enough. */
  affords(comparisons: number): boolean {
    this.#comparisons -= comparisons;
    return this.#comparisons >= 0;
  }

  /** The diagnostics in order, without those that a comment silences. */
  diagnostics(): Diagnostic[] {
    const findIgnore = ignoreFinder(this.ignores);
    return [...this.#found.values()]
      .filter((diagnostic) => !findIgnore(diagnostic))
      .sort((a, b) => a.line - b.line || a.column - b.column);
  }

  /** The comments that silence nothing so far. */
  unusedIgnores(): Ignore[] {
    const used = new Set([...this.#found.values()].map(ignoreFinder(this.ignores)));
    return this.ignores.filter((ignore) => !used.has(ignore));
  }
}
