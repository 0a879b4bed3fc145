// Codex, through codex-acp. It asks only to leave its sandbox, so the choice of sandbox is what holds `permissions`.
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Diff, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { ToolKind } from '../../../../compiler/plan';
import { type Cause, saidIn } from '../causes';
import type { ErrorWatch, Permissions, Profile } from './profile';

export const codex: Profile = {
  variables: withoutWebSearch,
  mode: ({ edit, execute, delete: remove, move }) =>
    edit === 'allow' && execute === 'allow' && remove !== 'deny' && move !== 'deny'
      ? 'workspace-write'
      : 'read-only',
  sandboxed: true,
  // Its commands still run, in the sandbox that lets none of them write.
  judgePermissions: { execute: 'deny' },
  otherKinds,
  prepareCall: makeFolders,
  causeOf,
  watchForError,
};

/** The model's provider does the search, so nobody can be asked. */
function withoutWebSearch(env: Record<string, string>, { fetch }: Permissions): Record<string, string> {
  if (fetch === 'allow') return {};
  try {
    return {
      CODEX_CONFIG: JSON.stringify({ ...JSON.parse(env.CODEX_CONFIG || '{}'), web_search: 'disabled' }),
    };
  } catch {
    // Codex refuses to start with it, and says why.
    return {};
  }
}

function diffsOf({ content }: ToolCallUpdate): Diff[] {
  return (content ?? []).flatMap((part) => (part.type === 'diff' ? part : []));
}

/** In the read-only sandbox, a patch that is allowed still cannot make a folder. Codex reports one that could not be made. */
function makeFolders(call: ToolCallUpdate): Promise<unknown> {
  return Promise.allSettled(diffsOf(call).map(({ path }) => mkdir(dirname(path), { recursive: true })));
}

function otherKinds(call: ToolCallUpdate): ToolKind[] {
  const { kind, name, locations } = call;
  // This widens the sandbox for the rest of the turn, after which it asks no more.
  if (name === 'request_permissions') return ['edit', 'delete', 'move', 'execute', 'fetch'];
  if (kind !== 'edit') return [];
  // A patch is an edit, whatever it does. Its locations are the old paths, and its diffs have the new ones.
  const diffs = diffsOf(call);
  const before = (locations ?? []).map(({ path }) => path);
  const kinds: ToolKind[] = diffs.some(({ _meta }) => _meta?.kind === 'delete') ? ['delete'] : [];
  if (diffs.some(({ path }) => !before.includes(path))) return [...kinds, 'move'];
  // It leaves out the diff of a large file, so that could be either.
  return before.every((path) => diffs.some((diff) => diff.path === path)) ? kinds : ['delete', 'move'];
}

/** It gives an empty account, and a plan without Codex, as usage limits. */
function causeOf(error: unknown): Cause | undefined {
  const said = saidIn(error);
  if (/quota exceeded\. check your plan|out of credits|spend cap/i.test(said)) return 'billing';
  return /to use codex with your chatgpt plan/i.test(said) ? 'account' : undefined;
}

/** When its model fails, it marks the conversation, and gives the error as text that belongs to no message. */
function watchForError(): ErrorWatch {
  let failed = false;
  let text = 'Its turn failed.';
  return {
    take(update) {
      const meta = update._meta?.codex as { threadStatus?: { type?: string } } | undefined;
      const status = update.sessionUpdate === 'session_info_update' ? meta?.threadStatus?.type : undefined;
      if (status === 'systemError' || status === 'active') failed = status === 'systemError';
      if (
        update.sessionUpdate === 'agent_message_chunk' &&
        !update.messageId &&
        update.content.type === 'text'
      )
        text = update.content.text.trim();
    },
    error: () => (failed ? new Error(text) : undefined),
  };
}
