/**
 * Text for a lens, a notification or a prompt. VS Code reads `$(name)` there as an icon and
 * `[text](target)` as a link that can run a command. No escape works in all of those places, so an
 * invisible word joiner parts the characters.
 */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, '$1\u2060(');
}
