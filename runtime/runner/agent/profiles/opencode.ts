// opencode edits and runs commands without asking, which would leave `permissions` with nothing to decide.
import type { Profile } from './profile';

export const opencode: Profile = { variables: asking, freeText: ['description'] };

/** Patterns, so that none replaces a rule that the user wrote under the tool's own name. */
const RULES = {
  'edit*': 'ask',
  'bash*': 'ask',
  'webfetch*': 'ask',
  'websearch*': 'ask',
  // It never passes on a subagent's request, and waits for the answer for ever.
  'task*': 'deny',
};

/**
 * The variable that makes it ask wherever the user's own settings say nothing.
 * Its last matching rule wins, and it reads this variable after the user's files. But it puts the rules that `tools`
 * also names first, so these lie under all of the user's.
 */
function asking(env: Record<string, string>): Record<string, string> {
  try {
    const own = JSON.parse(env.OPENCODE_CONFIG_CONTENT || '{}');
    const tools = { ...Object.fromEntries(Object.keys(RULES).map((name) => [name, true])), ...own.tools };
    const rules = typeof own.permission === 'string' ? { '*': own.permission } : own.permission;
    const permission = { ...RULES, ...rules };
    // A refusal would otherwise end its turn, and leave a judge with no verdict.
    const experimental = { continue_loop_on_deny: true, ...own.experimental };
    return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...own, tools, permission, experimental }) };
  } catch {
    // What is not plain JSON is for opencode to read, as it stands.
    return {};
  }
}
