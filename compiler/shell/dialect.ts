// What a stage's `shell` implies for its scripts. As in the plan, null is bash.
import { basename } from 'node:path';

export type Dialect = 'bash' | 'sh';

/** Undefined for a shell with another language, such as Python or PowerShell. */
export function dialectOf(shell: string[] | null): Dialect | undefined {
  const name = basename(shell?.[0] ?? 'bash').replace(/\.exe$/i, '');
  if (name === 'bash') return 'bash';
  return ['sh', 'dash', 'ash'].includes(name) ? 'sh' : undefined;
}

/** Whether the shell is started so that the first command to fail ends the script. */
export function stopsAtFailure(shell: string[] | null): boolean {
  return (
    !shell || shell.slice(1).some((word) => word === 'errexit' || (/^-\w+$/.test(word) && word.includes('e')))
  );
}
