import { messageOf, type NextCommand, PawlError } from '../runtime/errors';
import type { Context } from './context';
import { EXIT } from './exit';
import { indent, type Line, paragraphs, toned, WRAP } from './terminal/line';
import { linesOf } from './terminal/safe-text';
import { nextLines, type RunLocation } from './views/next-commands';

/** An error for a command that the command line refuses before it changes anything. */
export function refusal(code: string, message: string, next: NextCommand[] = []): PawlError {
  return new PawlError(code, { kind: 'refused', message, next });
}

function errorLines(message: string): Line[] {
  const [first = '', ...rest] = linesOf(message);
  return [[toned('red', 'error'), ': ', WRAP, first], ...indent(rest.map((line) => [WRAP, line]))];
}

/** Says what went wrong, and returns the exit code. `details` are more fields for the JSON. */
export function reportFailure(
  context: Context,
  error: unknown,
  { details, location }: { details?: object; location?: RunLocation } = {},
): number {
  const known = error instanceof PawlError;
  const message = known ? error.message : `Pawl met an unexpected error: ${messageOf(error)}`;
  const stack = process.env.PAWL_DEBUG && error instanceof Error ? error.stack : undefined;
  const advice = stack ?? (known ? null : 'Set PAWL_DEBUG=1 to see where it happened.');
  if (context.json)
    context.out.json({ error: { code: known ? error.code : 'unexpected', message }, ...details });
  context.err.print(
    paragraphs(
      errorLines(message),
      advice === null ? [] : linesOf(advice).map((line) => [line]),
      known ? nextLines(context, error.next, location) : [],
    ),
  );
  return known ? EXIT[error.kind] : EXIT.unexpected;
}
