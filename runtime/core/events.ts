// Everything that can happen to a run. The journal stores these as they are, so each is a format.

import type { Json, Plan, Requirements, Values } from '../../compiler/plan';
import type { RestoreCause } from '../progress';
import type { Request, Usage, Via } from '../summary';
import type { Comparison } from './comparison';
import type {
  Chosen,
  Commit,
  Coverage,
  Ending,
  Failure,
  Finding,
  Halt,
  InnerCheckpoint,
  Keys,
  LocalRules,
  Location,
  Rest,
  Ruling,
  SecondResult,
  Span,
  StageResult,
  TestList,
  Tracking,
  Tree,
  WorkResult,
  WorktreeOpening,
} from './event-fields';

export type Event =
  RunLevelEvent | StageEvent | RestoreEvent | RecheckEvent | EditsEvent | RedoEvent | UntickEvent | NoteEvent;

/** An event as the journal holds it, with milliseconds since 1970. */
export type Recorded<E extends Event = Event> = E & { time: number };

export type EventOf<T extends Event['type']> = Extract<Event, { type: T }>;

export type RunLevelEvent =
  | {
      type: 'run-started';
      keys?: Keys;
      id: string;
      /** Random. Idempotency keys are derived from it. */
      seed: string;
      plan: Plan;
      inputs: Values;
      location: Location;
      /** The ignore rules that hold for the whole run. Null without file checkpoints. */
      coverage: Coverage | null;
      head: string | null;
      /** The branch that was checked out, for a run that has a branch of its own. */
      baseBranch?: string;
      tree: Tree;
    }
  /** Recorded by whoever finds that the owner died, with when it was last seen. */
  | { type: 'run-interrupted'; at: number }
  | { type: 'run-resumed'; keys?: Keys; head: string | null }
  | { type: 'plan-changed'; plan: Plan; inputs: Values; sources: string[] }
  /** The stages' secrets that the present owner lacks. */
  | { type: 'secrets-checked'; missing: string[] }
  /** From here on, only a Pawl that knows the run's scheme of keys may read it. */
  | { type: 'keys-fixed' }
  | { type: 'until-set'; until: string }
  | { type: 'jobs-set'; jobs: number }
  /** The run's branch is at the entry at `to`. `commits` are the new ones, by their entries' positions. */
  | { type: 'branch-moved'; to: number; commits: Record<number, string> }
  /** A person moved the branch of the run's worktree. `head` stands in for every entry up to the position `upTo`. */
  | { type: 'branch-kept'; head: string; upTo: number }
  /** The run is about to pass with these files, which the branch of its worktree is to hold. */
  | { type: 'result-reached'; commit: Commit }
  /** The wall clock gained this much, by being set or while the machine slept. It is not running time. */
  | { type: 'clock-jumped'; ms: number }
  /** The run only waits for limits to pass. Its running time goes on with the next event of a stage. */
  | { type: 'clock-stopped' }
  | { type: 'pause-requested' }
  | { type: 'halt-requested'; cause: Halt }
  | ({ type: 'run-rested' } & Rest)
  /** The stages go back to how they stood just after the event at `to`. */
  | { type: 'run-rewound'; to: number; tree: Tree }
  /** The events before this one are the parent's. */
  | { type: 'run-forked'; parent: string; seed: string; inputs: Values }
  /** Effects that `run`, which shares this one's first event, has started. */
  | { type: 'effects-inherited'; effects: string[]; run?: string; files?: Record<string, Span> }
  /** The run has a new workspace, to which its files must be restored. With `leftOut`, its trees have stand-ins. */
  | { type: 'workspace-replaced'; location: Location; leftOut?: true; localRules?: LocalRules }
  /** The worktree `of` an isolated stage, which began with `from`, is about to go with files that no checkpoint has. */
  | { type: 'worktree-rescued'; of: string | null; from: Tree; tree: string }
  /** From here on, no effect starts before this remote knows of it. It holds no password. */
  | { type: 'run-shared'; remote: string }
  /** Records were lost, and any of them may have been the start of an effect. */
  | { type: 'journal-repaired' };

/** An event that moves a stage, named by its path. */
export type StageEvent = { stage: string } & (
  | { type: 'stage-started' }
  /** `rechecks` has a key for each criterion that is to be checked again, by its id. */
  | ({
      type: 'stage-finished';
      pause?: true;
      commit?: Commit;
      rechecks?: Record<string, string>;
      /** The workspace without and with the stage's ticks. A restore then writes them. */
      ticks?: Span;
    } & StageResult)
  /** `settled` are the conflicts of a `once` effect in which a person has chosen the files as they are. */
  | { type: 'stage-reopened'; at: 'start' | 'work' | 'inside' | 'gate'; settled?: string[] }
  /** A temporary lock on the stage's outer directory: to check a group's gate, to start a worktree or to merge. */
  | { type: 'place-taken'; hold: 'write' | 'read' }
  | { type: 'place-saved'; tree: Tree }
  | { type: 'group-entered'; inputs: Values | null }
  /** `identities` name the instances' effects, where the items as written do not. */
  | { type: 'instances-listed'; items: Json[]; identities?: string[] }
  | { type: 'round-added' }
  | { type: 'worktree-planned'; from: Tree }
  | ({ type: 'worktree-opened' } & WorktreeOpening)
  /**
   * The stage's worktree waits for a worker of its queue. `session` is random, and names the worktree there.
   * `withheld` are the files that this worker is not sent, so their absence from its trees is no deletion.
   */
  | { type: 'worker-awaited'; session: string; queue: string; withheld?: string[] }
  /** `address` is the worker's own task queue. */
  | { type: 'worker-assigned'; name: string; address: string }
  /** The worktree is gone with its worker. With `restart`, the stage's attempt starts again. */
  | { type: 'worker-lost'; session: string; restart: boolean }
  | { type: 'merge-planned'; from: string; tree: string }
  | { type: 'merge-failed'; conflicts: string[] }
  /** The work committed, in a run that has a worktree of its own. */
  | { type: 'head-moved'; head: string }
  /** The commits and stash entries that the work made. `tip` is where it left the branch of the run's worktree. */
  | { type: 'git-used'; commits: string[]; stashes: string[]; tip?: string }
  | { type: 'outputs-set'; outputs: Values }
  | { type: 'attempt-started' }
  | { type: 'attempt-resumed' }
  | { type: 'settings-chosen'; chosen: Chosen }
  | ({ type: 'attempt-failed' } & Ending)
  | { type: 'delay-elapsed' }
  | { type: 'requirements-read'; requirements: Requirements }
  | { type: 'requirements-refused'; message: string }
  /** These checks failed before the work, as they must. `after` is the files that they left. */
  | { type: 'failed-first'; criteria: string[]; after: Tree }
  /** A power cut may have emptied the work's `damaged` files, so a person who writes those again makes no edit. */
  | { type: 'probe-finished'; found: 'nothing' | 'unknown'; message?: string; damaged?: string[] }
  | { type: 'work-started' }
  | { type: 'work-suspended' }
  /** These sources of the pipeline changed during the stage's work, and were left so. */
  | { type: 'sources-changed'; paths: string[] }
  | ({ type: 'work-finished'; tree: Tree; tracking?: Tracking } & WorkResult)
  /** Only a step that runs once is recorded when it starts, with the files that it finds. */
  | { type: 'step-started'; step: string; name: string; tree?: Tree }
  | ({ type: 'checkpoint-taken'; tree: Tree } & InnerCheckpoint)
  /** `total` is all that an agent's conversation has cost. `report` names a worker's report, so that it counts once. */
  | { type: 'usage-reported'; usage: Usage; total?: number; report?: string }
  /** The agent is about to be given this attempt's message. */
  | { type: 'conversation-opened'; id: string; agent?: string }
  | { type: 'conversation-lost' }
  /** The agent is not worth trying again before `retryAt`. `tree` is the files that its work left, and null for a judge. */
  | { type: 'limit-reached'; agent: string; message: string; retryAt: number; delayMs: number; tree: Tree }
  | { type: 'limit-waited'; agent: string }
  /** A person's message for the stage's agent. */
  | { type: 'message-told'; by: string; message: string }
  /** The agent has been ended, to be started again with that message. */
  | { type: 'agent-stopped'; tree: Tree }
  | { type: 'permit-used'; about: string }
  /** `key` stands for the command as it ran. With `first`, these are the tests that the stage begins with. */
  | {
      type: 'tests-listed';
      criterion: string;
      key: string;
      tree: Tree;
      after: Tree;
      tests: TestList | null;
      first?: true;
      edited?: true;
    }
  /** `edited` says that a person has edited a check since the stage's tests were first listed. */
  | { type: 'checks-compared'; comparison: Comparison; edited?: true }
  /** A reader gives up its lock, to ask for one under which it may swap files. */
  | { type: 'place-left' }
  /** Other files stand in for the work's, which are to be restored before anything else happens. */
  | { type: 'files-swapped'; tree: string }
  | { type: 'second-check-finished'; tree: string; results: SecondResult[] }
  /** What the guard's judge said. */
  | { type: 'checks-judged'; ruling: Omit<Finding, 'tree'> }
  /** The attempt fails, once the files are `restore`. */
  | { type: 'checks-refused'; failure: Failure; restore: string }
  /** Drops every verdict but those of the criteria in `keep`. */
  | { type: 'gate-restarted'; keep: string[] }
  | ({ type: 'verdict-given'; criterion: string; after: Tree } & Finding)
  /** `about` is the step in doubt, the key of a question that the work asked, or a tool call's signature. */
  | { type: 'request-opened'; request: Omit<Request, 'id' | 'stage'>; about?: string }
  | { type: 'request-decided'; request: string; by: string; via?: Via; ruling: Ruling }
  | { type: 'files-saved'; tree: Tree }
);

/** The events that a rewind can undo, and that it replays. */
export type Movement =
  | StageEvent
  | EditsEvent
  | RedoEvent
  | UntickEvent
  | NoteEvent
  | RestoreEvent
  | RecheckEvent
  | EventOf<'run-started' | 'plan-changed' | 'run-rewound' | 'result-reached' | 'run-rested'>;

/** `stage` is null for a restore that belongs to the whole run. */
export type RestoreEvent = {
  stage: string | null;
} /** One that was never pending, and only makes the files what the journal says, has its `target`. */ & (
  | { type: 'restore-started'; cause: RestoreCause; rescue: Tree; paths: string[]; target?: string }
  | { type: 'restore-finished'; tree: Tree }
  /** `tree` is the files that were kept, less a person's edits. */
  | { type: 'restore-waived'; tree?: string }
);

/** `stage` is the one whose effect waits for the recheck, or null at the run's end. */
export type RecheckEvent = { stage: string | null } & (
  | { type: 'workspace-saved'; tree: Tree }
  /** With `swapped`, the accepted checks are about to stand in for those of `tree`. */
  | { type: 'recheck-started'; tree: Tree; clean: boolean; swapped?: true }
  /** What one command or judge found in `files`. Its output is in the log of the stage `log`. */
  | {
      type: 'recheck-judged';
      files: string;
      clean: boolean;
      log: string;
      findings: (Finding & { key: string })[];
    }
  /** The judge of a criterion of the stage `log` is not worth trying again before `retryAt`. */
  | { type: 'recheck-limited'; log: string; agent: string; message: string; retryAt: number; delayMs: number }
  | { type: 'recheck-waited'; agent: string }
  /** The files are `tree` again, unless a person has `changed` them meanwhile. */
  | { type: 'recheck-finished'; tree: Tree; changed?: true }
);

/** A person has changed `paths`, in the worktree of the isolated `stage` or else in the workspace. */
export interface EditsEvent extends Span {
  type: 'edits-found';
  stage: string | null;
  paths: string[];
  /** For each tree that a stage began from, the same with the edits, so that they do not count as its work. */
  moved: Record<string, string>;
}

/** A person has stages done again. Each list holds paths. */
export interface RedoEvent {
  type: 'redo-ordered';
  stage: null;
  /** Those that were asked for, and those that need them. They start again, with all that is inside them. */
  stages: string[];
  dependents: string[];
  /** The stages that those are in, outermost first. They keep the rest of their stages, and end again. */
  around: string[];
  /** The `once` effects whose results no longer stand, so that a probe or a person must say what becomes of them. */
  effects: string[];
  /** The stages that were cut short, and the files that their directories go back to. */
  undone: { stage: string; tree: string }[];
}

/** The boxes of the stages that are done again are no longer ticked. */
export interface UntickEvent {
  type: 'ticks-cleared';
  stage: null;
}

/** A person's note, for the feedback of these stages and of all inside them. */
export interface NoteEvent {
  type: 'note-given';
  stage: null;
  stages: string[];
  by: string;
  message: string;
}
