// What Pawl must know of one agent beyond the protocol. An agent that needs none of it has an empty profile.
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Agent, ToolKind } from '../../../../compiler/plan';
import type { Cause } from '../causes';

export type Permissions = Agent['permissions'];

export interface Profile {
  /** Variables to start it with, given those that it would have. */
  variables?(env: Record<string, string>, permissions: Permissions): Record<string, string>;
  /** The `_meta` of a request that opens or continues a conversation. */
  sessionMeta?(permissions: Permissions): Record<string, unknown>;
  /** The mode in which it asks Pawl about its tool calls. */
  mode?(permissions: Permissions): string;
  /** Its sandbox must be told of the artifacts' folder. */
  sandboxed?: true;
  /** What it is refused as a judge, beside changes to files. */
  judgePermissions?: Partial<Permissions>;
  /** Keys of a command's input that only describe it, and which a model words anew each time. */
  freeText?: string[];
  /** The kinds of tool that a call also amounts to. */
  otherKinds?(call: ToolCallUpdate): ToolKind[];
  /** Does what a call that has been allowed needs in order to work. */
  prepareCall?(call: ToolCallUpdate): Promise<unknown>;
  /** For errors whose data say more than their words. */
  causeOf?(error: unknown): Cause | undefined;
  /** Starts watching one prompt, for an agent that ends a failed turn as if it had finished. */
  watchForError?(): ErrorWatch;
  /** A notification with which it says, unasked, whether it has a login. */
  loginNotice?: { method: string; isMissing(params: unknown): boolean };
}

export interface ErrorWatch {
  take(update: SessionUpdate): void;
  error(): Error | undefined;
}
