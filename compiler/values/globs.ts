/** A glob that matches one path. */
export function globOf(path: string): string {
  return path
    .replace(/[\\\n]/g, '?')
    .replace(/[*[\]{}()!+@|$]/g, '\\$&')
    .replaceAll(', ', '[,] ');
}
