// Reads what work wrote to $PAWL_OUTPUT.

import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Result } from '../../../compiler/diagnostic';
import { decodeText } from '../../../compiler/files/decode';
import { MAX_DEPTH } from '../../../compiler/files/limits';
import type { Fields, Values } from '../../../compiler/plan';
import { NESTED_TOO_DEEP, resolveFields } from '../../../compiler/values/fields';
import { sizeOfJson } from '../../../compiler/values/json-size';
import { attemptFolder } from '../../core/render/attempt-folder';
import type { State } from '../../core/state';
import { messageOf } from '../../errors';
import { noteMasked, noteUnmasked, RAW_FILES, rawFilesIn, removeRawFiles } from '../../store/unmasked';
import { readBytes } from '../../system/read-bytes';
import type { Secrets } from '../secrets/secrets';

const LIMIT = 8 * 1024 * 1024;
/** Shorter JSON is quick to parse, after which a refusal can name the output. */
const LONG_JSON = 256 * 1024;

type Given = { text: Record<string, string> } | { values: Values };

export function outputsFile(attemptDir: string): string {
  return join(attemptDir, RAW_FILES.outputs);
}

/** Runs commands of an attempt, and leaves no secret in the files that they wrote for Pawl, even after a kill. */
export async function thenMasked<T>(
  attemptDir: string,
  secrets: Secrets,
  body: () => Promise<T>,
): Promise<T> {
  if (!secrets.any) return body();
  noteUnmasked(attemptDir, secrets.mask(readWritten(attemptDir)));
  try {
    return await body();
  } finally {
    const written = readWritten(attemptDir);
    removeRawFiles(attemptDir);
    if (written !== '') writeFileSync(outputsFile(attemptDir), secrets.mask(written));
    noteMasked(attemptDir);
  }
}

/** Masks what processes that outlived their commands have written since. Call it when no work is running. */
export async function maskLateOutputs({ dir, attempts }: State, secrets: Secrets): Promise<void> {
  if (!secrets.any) return;
  for (const { stage, position } of attempts) {
    const folder = attemptFolder(dir, stage, position);
    const text = readText(outputsFile(folder));
    const clean = text.ok && secrets.mask(text.value) === text.value;
    if (!clean || rawFilesIn(folder).some((name) => name !== RAW_FILES.outputs))
      await thenMasked(folder, secrets, async () => {});
  }
}

/** Secrets in the values are sealed. */
export function readOutputs(attemptDir: string, fields: Fields, secrets: Secrets): Result<Values> {
  const text = readText(outputsFile(attemptDir));
  const given = text.ok ? parseOutputs(text.value) : text;
  if (!given.ok) {
    // A message may quote only the start of a value, so it is worded from text that has no secret.
    const masked = text.ok ? parseOutputs(secrets.mask(text.value)) : given;
    return refuse(`$PAWL_OUTPUT ${(masked.ok ? given : masked).message}`);
  }
  const resolved = resolveFields(fields, given.value, 'output');
  if (resolved.ok) return { ok: true, value: secrets.seal(resolved.value) };
  const sealed = resolveFields(fields, secrets.seal(given.value), 'output');
  return refuse(secrets.mask((sealed.ok ? resolved : sealed).messages.join(' ')));
}

/** What has been written so far. What cannot be read fails the attempt when the work ends. */
export function readWritten(attemptDir: string): string {
  const text = readText(outputsFile(attemptDir));
  return text.ok ? text.value : '';
}

function readText(file: string): Result<string> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) return refuse('is no longer a file.');
  if (!stats?.size) return { ok: true, value: '' };
  if (stats.size > LIMIT) return refuse('is over the limit of 8 MiB. Put large data in $PAWL_ARTIFACTS.');
  const { text, lossy } = decodeText(readBytes(file, LIMIT));
  return lossy ? refuse('is not UTF-8 text. Put binary data in $PAWL_ARTIFACTS.') : { ok: true, value: text };
}

function parseOutputs(text: string): Result<Given> {
  if (!text.trimStart().startsWith('{')) return parseLines(text.split('\n'));
  if (text.length > LONG_JSON && sizeOfJson(text).depth > MAX_DEPTH + 1)
    return refuse(`has a value that ${NESTED_TOO_DEEP}.`);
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
