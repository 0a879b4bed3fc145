// `--remote` and `--take-over`, which many commands take.

import { namedRemote } from '../../runtime/git/remote/named-remote';
import { withoutPasswords } from '../../runtime/git/remote/passwords';
import { type CommandSpec, REMOTE } from '../command-table/shared-options';
import type { Context } from '../context';

export function readRemoteFlags(
  context: Context,
  { remote, takeOver }: { remote?: string; takeOver?: boolean },
  table: CommandSpec[],
): void {
  context.remote = namedRemote(remote, process.cwd());
  context.takeOver = takeOver === true;
  if (remote === undefined) return;
  const flags = ['--remote', withoutPasswords(context.remote ?? remote)];
  context.remoteFlags = (command) =>
    table.some(({ name, options }) => name === command && options.includes(REMOTE)) ? flags : [];
}
