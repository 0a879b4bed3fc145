// Reads what work wrote to $PAWL_OUTPUT.
import { readFileSync, statSync } from 'node:fs';
import { resolveFields } from '../../compiler/fields';
import type { Fields, Values } from '../../compiler/plan';
import type { Result } from '../../compiler/result';
import { messageOf } from '../errors';

const LIMIT = 8 * 1024 * 1024;

type Given = { text: Record<string, string> } | { values: Values };

export function readOutputs(file: string, fields: Fields): Result<Values> {
  const text = readText(file);
  const given = text.ok ? parseOutputs(text.value) : text;
  if (!given.ok) return { ok: false, message: `$PAWL_OUTPUT ${given.message}` };
  const resolved = resolveFields(fields, given.value, 'output');
  return resolved.ok ? resolved : { ok: false, message: resolved.messages.join(' ') };
}

function readText(file: string): Result<string> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) return refuse('is no longer a file.');
  if (!stats?.size) return { ok: true, value: '' };
  if (stats.size > LIMIT) return refuse('is over the limit of 8 MiB. Put large data in $PAWL_ARTIFACTS.');
  const bytes = readFileSync(file);
  // Windows PowerShell writes UTF-16.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  try {
    return { ok: true, value: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    return refuse('is not UTF-8 text. Put binary data in $PAWL_ARTIFACTS.');
  }
}

function parseOutputs(text: string): Result<Given> {
  if (!text.trimStart().startsWith('{')) return parseLines(text.split('\n'));
  try {
    return { ok: true, value: { values: JSON.parse(text) } };
  } catch (error) {
    return refuse(`starts as a JSON object, but is not valid JSON: ${messageOf(error)}.`);
  }
}

/** `name=value` lines and `name<<END` blocks. As in GitHub Actions, the last value of a name wins. */
function parseLines(lines: string[]): Result<Given> {
  const text = new Map<string, string>();
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (line.trim() === '') continue;
    const [, name, separator, value = '', carriageReturn] = /^([^=<]+)(=|<<)(.*?)(\r?)$/s.exec(line) ?? [];
    if (!name) {
      return refuse(
        `has ${JSON.stringify(line.slice(0, 80))} on line ${index + 1}. ` +
          'Write name=value, a name<<END block for several lines, or one JSON object.',
      );
    }
    if (separator === '=') {
      text.set(name.trim(), value);
      continue;
    }
    let end = index + 1;
    while (end < lines.length && lines[end] !== value && lines[end] !== `${value}\r`) end++;
    if (end === lines.length)
      return refuse(`opens a block on line ${index + 1} that no line "${value}" closes.`);
    const block = lines.slice(index + 1, end).join('\n');
    text.set(name.trim(), carriageReturn ? block.replace(/\r$/, '') : block);
    index = end;
  }
  return { ok: true, value: { text: Object.fromEntries(text) } };
}

function refuse(message: string): { ok: false; message: string } {
  return { ok: false, message };
}
