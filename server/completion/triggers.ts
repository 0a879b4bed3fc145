// VS Code opens no list by itself inside a string, which to it is nearly all of YAML. These characters open one.
export const TRIGGERS = [' ', '.', '/', '[', '{', '(', '"', "'", '!', '*'];

/** A space is also typed to indent and between words, where a list would be in the way. */
export function invites(trigger: string | undefined, text: string, cursor: number): boolean {
  return trigger !== ' ' || /(?:[-:,[{(&|=<>+?]|\bin) $/.test(text.slice(Math.max(0, cursor - 4), cursor));
}
