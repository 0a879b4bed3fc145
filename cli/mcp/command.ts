// Starts the command line for a tool, and makes the tool's result of what it prints.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { bundle } from '../../runtime/system/installation';
import { EXIT } from '../exit';
import { escapeControls } from '../terminal/safe-text';
import { readExcerpt, type Start, withCuts } from './excerpt';

const MOST_ERROR_CHARACTERS = 6000;

export interface Command {
  name: string;
  folder?: string;
  /** By their long names. One that is false or undefined is left out, and a list is repeated. */
  flags?: Record<string, string | string[] | boolean | undefined>;
  operands?: (string | undefined)[];
  start: Start;
  /** How to get what is cut, for a tool that has no offset. */
  advice?: string;
}

/** A value is joined to its flag, and operands follow `--`, so that no text is taken for a flag. */
function argumentsOf({ name, folder, flags = {}, operands = [] }: Command): string[] {
  const options = Object.entries(flags).flatMap(([flag, value]) =>
    value === true ? [`--${flag}`] : [value || []].flat().map((text) => `--${flag}=${text}`),
  );
  return [
    ...(folder === undefined ? [] : ['-C', resolve(folder)]),
    ...[name, ...options, '--', ...operands.filter((operand) => operand !== undefined)],
  ];
}

/** Resolves once the command has ended. An abort cancels it as Ctrl-C would, which ends its processes. */
export async function runCommand(command: Command, signal: AbortSignal): Promise<CallToolResult> {
  signal.throwIfAborted();
  const child = spawn(process.execPath, [bundle('cli'), ...argumentsOf(command)], {
    env: { ...process.env, FORCE_COLOR: undefined },
    // The server's own input and output belong to the protocol.
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const cancel = (): unknown => child.kill('SIGTERM');
  signal.addEventListener('abort', cancel);
  const [[code, killedBy], output, errors] = await Promise.all([
    once(child, 'close'),
    readExcerpt(child.stdout.setEncoding('utf8'), command.start),
    readExcerpt(child.stderr.setEncoding('utf8'), 'end', MOST_ERROR_CHARACTERS),
  ]).finally(() => signal.removeEventListener('abort', cancel));
  const parts = [
    withCuts(errors, 'The validate tool lists every mistake in a pipeline.'),
    withCuts(output, command.advice),
    killedBy ? `error: "pawl ${command.name}" was ended by ${killedBy}.` : '',
  ];
  return {
    content: [{ type: 'text', text: parts.filter(Boolean).join('\n') }],
    isError: code !== EXIT.ok && code !== EXIT.waiting,
  };
}

/** Adds the server's own words after a command's. */
export function withNote(result: CallToolResult, note: string): CallToolResult {
  return { ...result, content: [...result.content, { type: 'text', text: escapeControls(note) }] };
}
