import { type Pattern, parseEars } from './parse';
import type { Clause } from './tokens';

/** A sentence's clauses as text, each without its keyword. */
export interface Description {
  /** `unparsed` is a sentence in any other form or language. */
  pattern: Pattern | 'scenario' | 'unparsed';
  scope: string | null;
  where: string[];
  while: string[];
  trigger: string | null;
  system: string | null;
  response: string | null;
}

export function describeSentence(text: string): Description {
  const sentence = parseEars(text);
  const clauses = 'clauses' in sentence ? sentence.clauses : [];
  const all = (...roles: Clause['role'][]): string[] =>
    clauses.filter(({ role }) => roles.includes(role)).map(({ start, end }) => text.slice(start, end));
  const one = (...roles: Clause['role'][]): string | null => all(...roles).join(' and ') || null;
  return {
    pattern:
      sentence.kind === 'requirement'
        ? sentence.pattern
        : sentence.kind === 'scenario'
          ? 'scenario'
          : 'unparsed',
    scope: one('scope'),
    where: all('where'),
    while: all('while'),
    trigger: one('when', 'if'),
    system: one('system'),
    response: one('response'),
  };
}
