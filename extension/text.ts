/**
 * Text for a lens, a notification or a prompt. VS Code reads `$(name)` there as an icon and
 * `[text](target)` as a link that can run a command. No escape works in all of those places, so an
 * invisible word joiner parts the characters.
 */
export function escapeLabel(text: string): string {
  return text.replace(/([$\]])\(/g, '$1\u2060(');
}

/** Shortens and escapes text for a tree row or the status bar. */
export function brief(text: string, most = 200): string {
  const letters = [
    ...text
      .slice(0, most * 4)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return escapeLabel(letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : letters.join(''));
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** An absolute time, since "2 minutes ago" would need a timer to stay true. */
export function formatTime(time: string): string {
  return new Date(time).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
}
