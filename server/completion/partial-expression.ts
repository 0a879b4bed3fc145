// Reads a half-typed expression, which does not parse yet, to find the types at the cursor.
import { partsOf } from '../../compiler/expressions/compile';
import { maskNames, STRING_LITERAL } from '../../compiler/expressions/split';
import { DYN, type Names, STRING, type Type } from '../../compiler/expressions/types';

const TOKEN = new RegExp(`${STRING_LITERAL.source}|\\.?\\w+|[=!]=|\\S`, 'g');
const LOOP = /^\.(?:all|exists|exists_one|filter|map)$/;

export interface Ending {
  /** The names in scope, with those that enclosing macros bind. */
  names: Names;
  /** The operand that the text ends with, such as `stages.a.results[0]`. Empty where one is due. */
  operand: string;
  /** The operand before the `==` or `!=` that the text ends with. */
  compared: string | undefined;
  /** The offset of a string that is still open. */
  quote: number | undefined;
}

interface Bracket {
  /** The start of the operand that this bracket is part of. */
  start: number;
  /** For a macro such as `map`: the expression that it iterates over. */
  range: string | undefined;
  names: Names;
}

export function readEnding(source: string, outer: Names): Ending {
  const brackets: Bracket[] = [];
  let names = outer;
  let start: number | undefined;
  let compared: string | undefined;
  let [last, lastAt] = ['', 0];
  for (const { 0: token, index } of maskNames(source, outer.declared, outer.variables.keys()).matchAll(
    TOKEN,
  )) {
    if (/^["']/.test(token) && (token.length === 1 || token.at(-1) !== token[0]))
      return { names, operand: '', compared, quote: index };
    compared = /^[=!]=$/.test(token) && start !== undefined ? source.slice(start, index).trim() : undefined;
    const bracket = brackets.at(-1);
    if ('([{'.includes(token)) {
      const range = LOOP.test(last) ? source.slice(start, lastAt) : undefined;
      brackets.push({ start: start ?? index, range, names });
      start = undefined;
    } else if (')]}'.includes(token)) ({ start, names } = brackets.pop() ?? { start: undefined, names });
    else if (token === ',' && bracket?.range) {
      const element = elementOf(typeOf(bracket.range, names));
      names = {
        ...names,
        variables: new Map([[last, element], ...[...names.variables].filter(([name]) => name !== last)]),
      };
      [bracket.range, start] = [undefined, undefined];
    } else if (!token.startsWith('.')) start = /^[\w"']/.test(token) && token !== 'in' ? index : undefined;
    [last, lastAt] = [token, index];
  }
  return {
    names,
    operand: start === undefined ? '' : source.slice(start).trim(),
    compared,
    quote: undefined,
  };
}

export function typeOf(operand: string, names: Names): Type {
  return names.variables.get(operand) ?? partsOf(operand, names).type;
}

function elementOf(type: Type): Type {
  return type.kind === 'list' ? type.element : type.kind === 'members' ? STRING : DYN;
}
