// Runs `pawl check`. Unlike a run it has nothing to resume, so it is not detached, and it can be ended.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import type { CancellationToken } from 'vscode';
import type { CriterionSummary } from '../../server/protocol';

export interface Checked {
  stage: string;
  criteria: CriterionSummary[];
}

/** Throws the reason why the gate could not be checked. */
export async function pawlCheck(
  script: string,
  file: string,
  stage: string,
  token: CancellationToken,
): Promise<Checked> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('VSCODE_'));
  const child = spawn(process.execPath, [script, 'check', '--json', '--', stage, file], {
    cwd: dirname(file),
    env: { ...Object.fromEntries(inherited), ELECTRON_RUN_AS_NODE: '1' },
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const cancelling = token.onCancellationRequested(() => child.kill());
  try {
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    const reply = parse(stdout);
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

function parse(stdout: string): Checked | { error: { message: string } } | undefined {
  try {
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}
