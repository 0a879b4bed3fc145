import { fitText } from '../compiler/reporting/wording';
import type { RunTarget } from '../server/protocol';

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
  const start = text.slice(0, most * 4);
  return escapeLabel(fitText(start.replace(/\s+/g, ' ').trim(), most));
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

/** Where a run works. */
export function placeText({ place }: RunTarget['run']): string {
  return place?.text ?? 'in this folder';
}
