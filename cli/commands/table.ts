// Every command, in the order of the help. A command's code is loaded only when it is used.

import { DECIDING } from './groups/deciding';
import { GOING_BACK } from './groups/going-back';
import { INSIDE_A_STAGE } from './groups/inside';
import { KEEPING } from './groups/keeping';
import { LOOKING } from './groups/looking';
import { RUNNING } from './groups/running';
import { SETTING_UP } from './groups/setting-up';
import { WRITING } from './groups/writing';
import type { CommandSpec } from './spec';

/** By their headings in the help. */
export const GROUPS: Record<string, CommandSpec[]> = {
  Writing: WRITING,
  Running: RUNNING,
  Deciding: DECIDING,
  Looking: LOOKING,
  'Going back': GOING_BACK,
  Keeping: KEEPING,
  'Inside a stage': INSIDE_A_STAGE,
  'Setting up': SETTING_UP,
};

export const COMMANDS: CommandSpec[] = Object.values(GROUPS).flat();
