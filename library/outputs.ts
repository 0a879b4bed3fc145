// Writes to $PAWL_OUTPUT, which a shell around the program may write to as well.
import { hash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { problem } from '../runtime/errors';
import { asText, valuesOf } from './values';

export function writeOutputs(given: object): void {
  const file = process.env.PAWL_OUTPUT;
  if (!file) throw problem('not-in-work');
  const values = valuesOf(given, 'values');
  const written = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (written.trimStart().startsWith('{')) {
    writeFileSync(file, JSON.stringify({ ...JSON.parse(written.trim()), ...values }));
    return;
  }
  const blocks = Object.entries(asText(values)).map(([name, text]) => {
    const end = hash('sha256', text).slice(0, 16);
    return `\n${name}<<${end}\n${text}\n${end}\n`;
  });
  appendFileSync(file, blocks.join(''));
}
