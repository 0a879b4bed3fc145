/**
 * Text for a lens, a notification or a prompt. VS Code reads `$(name)` there as an icon and
 * `[text](target)` as a link that can run a command. No escape works in all of those places, so an
 * invisible word joiner parts the characters.
 */
export function escapeLabel(text: string): string {
  return text.replace(/([$\]])\(/g, '$1\u2060(');
}

/** For a row or the status bar, which have one line and little room. */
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

/** Never "2 minutes ago", which only a timer could keep true. */
export function formatTime(time: string): string {
  return new Date(time).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
}
