import type { Environment } from '@marcbachmann/cel-js';

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

let environment: Environment | undefined;

/** The one CEL environment. It is loaded on first use, since many pipelines have no expression. */
export function cel(): Environment {
  environment ??= createEnvironment();
  return environment;
}

function createEnvironment(): Environment {
  const library: typeof import('@marcbachmann/cel-js') = require('@marcbachmann/cel-js');
  const created = new library.Environment({
    unlistedVariablesAreDyn: true,
    homogeneousAggregateLiterals: false,
  });
  // A field's number is a double and the literal 1 is an int, which plain CEL refuses to mix.
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (a: number | bigint, b: number | bigint): number => apply(Number(a), Number(b));
    created.registerOperator(`double ${operator} int: double`, mixed);
    created.registerOperator(`int ${operator} double: double`, mixed);
    if (operator === '%') created.registerOperator('double % double: double', mixed);
  }
  created.registerOperator('double == int', (a: number, b: bigint) => a === Number(b));
  created.registerFunction('list.sum(): double', sum);
  return created;
}

/** CEL has no way to add up a list, such as the outputs of a stage's instances. */
function sum(list: unknown[]): number {
  return list.reduce<number>((total, item) => {
    if (typeof item !== 'number' && typeof item !== 'bigint')
      throw new Error('"sum" takes a list of numbers');
    return total + Number(item);
  }, 0);
}

/** The library's message, without the excerpt of source that it appends. */
export function summarize(error: unknown): string {
  const text =
    error instanceof Error && 'summary' in error
      ? error.summary
      : error instanceof Error
        ? error.message
        : error;
  return String(text)
    .replace(/\p{Cc}+/gu, ' ')
    .replace(/\.$/, '');
}
