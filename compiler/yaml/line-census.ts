// Counts the nodes that a text's lines plainly start, many times as fast as its tokens can be read. The count is never
// too high: a line that may go on with a value from above is passed over.
const LEAD = /( *)((?:-(?: +|(?=[\r\n]|$))){0,64})(\w[\w.-]{0,200}:(?: +|(?=[\r\n]|$)))?/y;
const REST = /[^\r\n]*/y;
const BARE_LIST = /^\[[\w ,.-]*\]?$/;

/** Where the count passes `most`, if it does. */
export function passesNodes(text: string, most: number): number | undefined {
  let nodes = 1;
  // Lines that are indented further than this may be part of a value.
  let valueColumn = Number.POSITIVE_INFINITY;
  for (let start = 0; start < text.length; start = REST.lastIndex + 1) {
    LEAD.lastIndex = start;
    const [, indent = '', dashes = '', key = ''] = LEAD.exec(text) ?? [];
    REST.lastIndex = LEAD.lastIndex;
    const rest = REST.exec(text)?.[0] ?? '';
    const isBlank = !dashes && !key && (rest === '' || rest.startsWith('#'));
    if (isBlank || indent.length > valueColumn) continue;
    // A value that starts on a line of its own may go on at any indent.
    if (!dashes && !key) return undefined;
    nodes += occurrences(dashes, '-') + (key ? 2 : 0) + (BARE_LIST.test(rest) ? occurrences(rest, ',') : 0);
    if (nodes > most) return start;
    const column = indent.length + (key ? dashes.length : dashes.lastIndexOf('-'));
    valueColumn = rest === '' ? Number.POSITIVE_INFINITY : column;
  }
  return undefined;
}

function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}
