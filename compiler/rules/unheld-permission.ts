import type { Draft } from '../emit/draft';
import { isPreset, PRESETS } from '../presets';
import { quote } from '../reporting/wording';
import { child, entries, scalar } from '../yaml/tree';

/** What a command can do as well as the tool of that kind. */
const DONE_BY_COMMANDS = ['read', 'search', 'edit', 'delete', 'move'];

/** Warns of a "deny" or an "ask" that the agent will get around, since Pawl hears only of the calls that it asks about. */
export function unheldPermission({ node, report }: Draft): void {
  for (const { value: agent } of entries(child(node, 'agents'))) {
    const use = scalar(agent, 'use')?.text ?? '';
    if (!isPreset(use)) continue;
    const permissions = child(agent, 'permissions');
    const runsCommands = scalar(permissions, 'execute')?.text === 'allow';
    for (const { key, value } of entries(permissions)) {
      if (value.kind !== 'scalar') continue;
      const written = `${key.text}: ${value.text}`;
      const reason =
        runsCommands && value.text === 'deny' && DONE_BY_COMMANDS.includes(key.text)
          ? `with "execute: allow", a command can ${key.text} files. Set "execute" to "ask", or name the files in "protect".`
          : PRESETS[use].unheld?.[written];
      if (reason) report.add('unheld-permission', key, `${quote(written)} does not wholly hold: ${reason}`);
    }
  }
}
