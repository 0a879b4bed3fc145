// What a wording is, and the phrases that wordings share.

/** A `pawl` command that would help. */
export interface NextCommand {
  args: string[];
  purpose: string;
}

export interface Wording {
  /** `refused` changed nothing. `busy` may work later. `store` is damage or a failed write. */
  kind: 'refused' | 'busy' | 'store';
  message: string;
  next?: NextCommand[];
}

/** Wordings by their codes. */
export type Topic = Record<string, (detail: never) => Wording>;

export function refused(message: string, next?: NextCommand[]): Wording {
  return { kind: 'refused', message, next };
}

export function busy(message: string, next?: NextCommand[]): Wording {
  return { kind: 'busy', message, next };
}

export function didYouMean(near: string[]): string {
  return near.length > 0 ? ` Did you mean ${near.join(' or ')}?` : '';
}

export function seeStatus(run: string): NextCommand {
  return { args: ['status', run], purpose: 'see where it stands' };
}

export function bullets(items: string[], most = 20): string {
  const shown = items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
  return shown.map((item) => `\n  ${item}`).join('');
}
