// Runs `pawl check`. Unlike a run it has nothing to resume, so it ends with the window.
import { once } from 'node:events';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import type { CancellationToken } from 'vscode';
import type { CriterionSummary } from '../../server/protocol';
import { type Cli, parseReply } from '../cli';

export interface Checked {
  stage: string;
  criteria: CriterionSummary[];
}

/** Throws the reason why the gate could not be checked. */
export async function pawlCheck(
  cli: Cli,
  file: string,
  stage: string,
  token: CancellationToken,
): Promise<Checked> {
  const child = cli.stream(dirname(file), ['check', '--json', '--', stage, file]);
  child.stderr.resume();
  const cancelling = token.onCancellationRequested(() => child.kill());
  try {
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    const reply = parseReply<Checked>(stdout);
    if (!reply)
      throw new Error(
        `The check ${code === null ? 'was killed' : `ended with exit code ${code}`} before it gave a verdict.`,
      );
    if ('error' in reply) throw new Error(reply.error.message);
    return reply;
  } finally {
    cancelling.dispose();
  }
}
