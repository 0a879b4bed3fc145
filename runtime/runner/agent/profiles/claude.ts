// Claude Code, through claude-agent-acp. Left to itself, it asks its own model for permission, and not its client.
import type { ToolKind } from '../../../../compiler/plan';
import type { Cause } from '../causes';
import type { Permissions, Profile } from './profile';

/** Its tools, as its permission rules name them. */
const TOOLS: Partial<Record<ToolKind, string[]>> = {
  // It would otherwise run "cat" and "grep" unasked.
  read: ['Read', 'Bash'],
  search: ['Glob', 'Grep', 'Bash'],
  think: ['Agent'],
  edit: ['Edit', 'Write', 'NotebookEdit'],
  execute: ['Bash', 'PowerShell', 'Monitor'],
  fetch: ['WebFetch', 'WebSearch'],
  switch_mode: ['EnterPlanMode', 'ExitPlanMode'],
  other: ['mcp__*', 'Skill'],
};

/** It asks about these unless the user's own rules allow the call, or it knows that the call only reads. */
const ASKED_ANYWAY: ToolKind[] = ['edit', 'execute', 'fetch', 'other'];

/** These leave work for after its turn, or take it out of the stage's folder. */
const NEVER_OFFERED = ['CronCreate', 'ScheduleWakeup', 'Workflow', 'EnterWorktree'];

const CAUSES = new Map<unknown, Cause>([
  ['rate_limit', 'limit'],
  ['overloaded', 'outage'],
  ['server_error', 'outage'],
  ['billing_error', 'billing'],
  ['authentication_failed', 'login'],
  ['cloud_credential_error', 'login'],
  ['oauth_org_not_allowed', 'account'],
  ['account_on_hold', 'account'],
  ['verification_required', 'account'],
  ['model_not_found', 'account'],
]);

export const claude: Profile = {
  // It would end its turn with a command still running, which Pawl then ends with it.
  variables: () => ({ CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' }),
  sessionMeta: (permissions) => ({
    claudeCode: {
      options: {
        allowDangerouslySkipPermissions: false,
        promptSuggestions: false,
        disallowedTools: NEVER_OFFERED,
        // Unless these are named, it has only commands to search with.
        allowedTools:
          permissions.execute === 'deny' && permissions.search === 'allow' ? ['Glob', 'Grep'] : [],
        settings: {
          permissions: { ask: toolsToAskAbout(permissions) },
          ...(permissions.execute === 'deny' && { sandbox: { autoAllowBashIfSandboxed: false } }),
        },
      },
    },
  }),
  mode: () => 'default',
  // A command can write.
  judgePermissions: { execute: 'deny', switch_mode: 'deny' },
  freeText: ['description', 'command_description'],
  causeOf: (error) => CAUSES.get((error as { data?: { errorKind?: unknown } }).data?.errorKind),
  loginNotice: {
    method: '_auth/status_update',
    isMissing: (params) => (params as { authStatus?: { kind?: unknown } })?.authStatus?.kind === 'none',
  },
};

/** A rule to ask wins over any rule to allow in its settings files, which its own work could have written. */
function toolsToAskAbout(permissions: Permissions): string[] {
  return (Object.entries(TOOLS) as [ToolKind, string[]][]).flatMap(([kind, tools]) =>
    permissions[kind] === 'deny' || (permissions[kind] === 'ask' && !ASKED_ANYWAY.includes(kind))
      ? tools
      : [],
  );
}
