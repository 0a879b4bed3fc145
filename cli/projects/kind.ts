// What is known of one kind of project.
import type { ProjectFolder } from './folder';

export const TASKS = ['build', 'typecheck', 'lint', 'test'] as const;

export type Commands = Partial<Record<(typeof TASKS)[number], string>>;

/** A command that runs the tests and writes JUnit XML, to `report` or else to $PAWL_REPORT. */
export interface TestRunner {
  run: string;
  report?: string;
}

/** What makes a fresh worktree ready for the tests, or why nothing is known to. */
export type SetUp = { steps: string[] } | { obstacle: string };

export interface Found {
  commands: Commands;
  /** Left out where the runner is unknown, or cannot write a report. */
  runner?: TestRunner | undefined;
  /** Whether the test command may read what `build` writes without building first, and whether it is seen to. */
  usesBuild?: 'perhaps' | 'yes' | undefined;
  setUp: SetUp;
  /** Matches the names of ignored files and folders that set-up or the tests make again. */
  remade?: RegExp;
  /** Match the paths of files that may hold tests, and the text of one that skips a test. */
  tests?: { files: RegExp; skip: RegExp };
}

export type Kind = (folder: ProjectFolder) => Found | undefined;

export function commandsFor(has: (task: string) => boolean, command: (task: string) => string): Commands {
  return Object.fromEntries(TASKS.filter(has).map((task) => [task, command(task)]));
}
