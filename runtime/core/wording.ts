/** The first few of a list of paths or names. */
export function listSome(items: string[], most = 10): string {
  const more = items.length > most ? ` and ${items.length - most} more` : '';
  return items.slice(0, most).join(', ') + more;
}
