// Every command, in the order of the help. A command's code is loaded only when it is used.
import { DECIDING } from './deciding';
import { GOING_BACK } from './going-back';
import { INSIDE_A_STAGE } from './inside-a-stage';
import { LOOKING } from './looking';
import { RUNNING } from './running';
import { SETTING_UP } from './setting-up';
import type { CommandSpec } from './shared-options';
import { STORAGE } from './storage';
import { WRITING } from './writing';

/** The commands, by their headings in the help. */
export const GROUPS: Record<string, CommandSpec[]> = {
  Writing: WRITING,
  Running: RUNNING,
  Deciding: DECIDING,
  Looking: LOOKING,
  'Going back': GOING_BACK,
  Keeping: STORAGE,
  'Inside a stage': INSIDE_A_STAGE,
  'Setting up': SETTING_UP,
};

export const COMMANDS: CommandSpec[] = Object.values(GROUPS).flat();
