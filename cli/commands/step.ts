import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { problem } from '../../runtime/errors';
import { Caller } from '../../runtime/owner/mailbox/caller';
import { explainStartFailure } from '../../runtime/runner/processes/start-failure';
import { escapeBytes, unescapeBytes } from '../../runtime/system/byte-escapes';
import { errorCode } from '../../runtime/system/files';
import { openPipe } from '../../runtime/system/pipes';
import { removeFolder } from '../../runtime/system/remove-folder';
import { startable } from '../../runtime/system/shells';
import { sleep } from '../../runtime/system/timers';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { refusal, reportFailure } from '../failure';

const LIMIT_MIB = 4;

export async function step(
  context: Context,
  [name = '', ...argv]: string[],
  { once = false }: { once?: boolean },
): Promise<number> {
  // Without `--`, Pawl would take the command's flags for its own.
  if (process.argv.at(-argv.length - 1) !== '--')
    throw refusal('usage', 'Put -- between the step and its command: pawl step NAME [--once] -- COMMAND.');
  const print = (bytes: Buffer): void => {
    if (!context.out.closed) context.out.stream.write(bytes);
  };
  let ran: Captured | undefined;
  try {
    const saved = await new Caller().step({ name, action: argv, once }, async (key) => {
      ran = await capture(argv, { PAWL_IDEMPOTENCY_KEY: key }, LIMIT_MIB * 1024 * 1024, print);
      if (ran.fault) throw refusal('not-started', `Step ${name} could not start: ${ran.fault}`);
      if (ran.code !== 0) throw ran;
      if (!ran.output) throw problem('too-large', { what: `The output of step ${name}`, mib: LIMIT_MIB });
      return escapeBytes(ran.output);
    });
    // A step that a person resolved has no output.
    if (!ran && typeof saved === 'string') print(unescapeBytes(saved));
    return EXIT.ok;
  } catch (error) {
    if (!ran) throw error;
    if (error !== ran) reportFailure(context, error);
    return ran.code || EXIT.failed;
  }
}

interface Captured {
  /** The exit code, as a shell would give it. */
  code: number;
  /** Standard output, or null if it was over the limit. */
  output: Buffer | null;
  /** Why the command could not start. */
  fault?: string;
}

const LINGER_MS = 100;

async function capture(
  argv: string[],
  variables: Record<string, string>,
  limit: number,
  onOutput: (chunk: Buffer) => void,
): Promise<Captured> {
  const env = { ...process.env, ...variables } as Record<string, string>;
  const folder = mkdtempSync(join(tmpdir(), 'pawl-step-'));
  const pipe = openPipe(join(folder, 'output'));
  // Removed at once, so that a kill leaves nothing behind. An open pipe works without its name.
  removeFolder(folder);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const start = startable({ argv, env }, '.');
    const child = spawn(start.argv[0] ?? '', start.argv.slice(1), {
      env: start.env,
      stdio: ['inherit', pipe.stdio, 'inherit'],
    });
    pipe.listen(child, (chunk) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      onOutput(chunk);
    });
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    // A child in the background may hold the pipe for ever.
    for (let waited = 0; !pipe.flush() && waited < LINGER_MS; waited += 2) await sleep(2);
    return {
      code: code ?? 128 + constants.signals[signal],
      output: size <= limit ? Buffer.concat(chunks) : null,
    };
  } catch (error) {
    const fault = explainStartFailure(error, { argv, cwd: process.cwd(), env });
    return { code: errorCode(error) === 'ENOENT' ? 127 : 126, output: null, fault };
  } finally {
    pipe.close();
  }
}
