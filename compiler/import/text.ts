// Escapes and shortens a spec's text for use in a pipeline.

const LONGEST_NAME = 72;

/** Text in which no `${{` starts an expression. */
export function literal(text: string): string {
  return text.replaceAll('${{', () => '$${{');
}

/** A title on one line, without Markdown's marks or Spec Kit's tags, and cut at a word. */
export function short(title: string, longest = LONGEST_NAME): string {
  const plain = title
    .replace(/\[(?:P|US-?\d+)\]|\*\*|`/g, '')
    .replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ')
    .trim();
  const letters = [...plain];
  if (letters.length <= longest) return plain;
  const cut = letters.slice(0, longest).join('');
  const space = cut.lastIndexOf(' ');
  return `${(space > longest / 3 ? cut.slice(0, space) : cut).replace(/[,:;.]$/, '')}…`;
}

/** A glob that matches one path. */
export function globOf(path: string): string {
  return path
    .replace(/[\\\n]/g, '?')
    .replace(/[*[\]{}()!+@|$]/g, '\\$&')
    .replaceAll(', ', '[,] ');
}
