export function seconds(_text) {
  throw new Error('The implementation stage writes this function.');
}
