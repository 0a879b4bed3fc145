export const SPELLINGS = {};

export function slug(_title) {
  throw new Error('The implementation stage writes this function.');
}
