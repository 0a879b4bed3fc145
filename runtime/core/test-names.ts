// How a criterion's `match` selects tests.

/** Whether `match` selects the test with this full name. No `match` selects every test. */
export function matches(name: string, match: string | null): boolean {
  return match === null || unjointed(name).includes(unjointed(match));
}

/** Vitest writes " > " between a suite and its test, and Pawl shows " › ". */
function unjointed(name: string): string {
  return name.replace(/ [>›] /g, ' ');
}
