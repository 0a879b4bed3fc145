// The plan: what a pipeline compiles to. Plain JSON with every default filled in and no source
// positions, so that layout and comments do not change it.

export const PLAN_FORMAT = 1;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Values = Record<string, Json>;

export interface Plan {
  format: typeof PLAN_FORMAT;
  name: string;
  description: string | null;
  /** The workspace, relative to the pipeline's folder. */
  root: string;
  /** Whether a new run works in a worktree of its own, unless it is told otherwise. */
  worktree: boolean;
  inputs: Fields;
  outputs: Record<string, ComputedField>;
  /** `auto` is `snapshot` in a git repository and `none` elsewhere, which only a run can tell. */
  checkpoint: { files: 'auto' | 'snapshot' | 'commit' | 'none'; include: string[]; exclude: string[] };
  isolation: Isolation;
  /** What `pawl gc` keeps of finished runs. Null leaves a limit to the command. */
  keep: { runs: number | null; ageMs: number | null };
  /** Dotenv files, relative to the pipeline's folder. Their values are no part of the plan. */
  envFiles: string[];
  /** Names of environment variables. */
  secrets: string[];
  /** `cost` is in US dollars. */
  budget: { timeMs: number | null; cost: number | null };
  hooks: Hooks;
  /** The files that were read with the pipeline and those that it uses. */
  requirements: Requirements[];
  stages: Stage[];
}

/** What the files of one `requirements` key held when they were read. Paths are relative to the workspace. */
export interface Requirements {
  /** For several paths, all of them with commas between. */
  file: string;
  /** Where `file` is not one file: those that were read, and the folders that were searched for them. */
  files?: string[];
  folders?: string[];
  criteria: {
    id: string;
    text: string;
    /** The requirement or user story that it belongs to. */
    group: string | null;
    /** Which of `files` it is in. */
    file?: string;
    /** Other names by which a ref finds it. */
    aliases?: string[];
  }[];
}

/** A bare template is the one path of a version 1 pipeline, whose file is read as release 0.1.0 read it. */
export type StageRequirements = Template | { paths: Template[] };

/** How a fresh worktree is prepared. Paths are relative to the workspace. */
export interface Isolation {
  link: string[];
  copy: string[];
  /** It has the hooks' variables and shell. */
  setup: Command | null;
}

export type HookName = 'start' | 'stop' | 'waiting';

export type Hooks = Record<HookName, Command | null> & {
  /** The pipeline's variables, and the default shell. */
  env: Record<string, Template>;
  shell: string[] | null;
};

export type Boundary = 'after-stage' | 'after-model' | 'after-tools';

export interface Stage {
  id: string;
  name: string | null;
  needs: string[];
  if: Expression | null;
  /** Null for a stage that is only a gate. */
  work: Work | null;
  /**
   * The pipeline's variables, less those that an enclosing group sets, overlaid with the stage's own.
   * A group's variables, `cwd` and `container` are evaluated for the group, and lie under those of its stages.
   */
  env: Record<string, Template>;
  /** Relative to the workspace. */
  cwd: Template | null;
  /** A program and its arguments, to which a script's file is appended. Null is bash, or else sh. */
  shell: string[] | null;
  timeoutMs: number | null;
  outputs: Fields;
  retry: Retry;
  onFail: 'stop' | 'continue';
  /** Globs, relative to the workspace. One with expressions is as it was written. */
  protect: string[];
  /** What those stand for, kept by the stage or the group for which they are evaluated. */
  protectTemplates?: Record<string, Template>;
  /** The names of the boxes that its pass ticks, by their file's path in the workspace. */
  ticks: Record<string, string[]>;
  guard: Guard;
  /** The stage's own secrets, in addition to the pipeline's. */
  secrets: string[];
  effect: 'none' | 'idempotent' | 'once';
  probe: Command | null;
  idempotencyKey: Template | null;
  pause: Boundary[];
  /** Its commit's message. Null is Pawl's own wording. */
  message: Template | null;
  workspace: 'write' | 'read' | 'isolated';
  /** The queue whose workers do its work and checks, and those of the stages inside it. Such a stage is isolated. */
  runsOn: string | null;
  /** The container's image. */
  container: Template | null;
  /** Files in the workspace that are read when the stage starts, for its refs and those of the stages inside it. */
  requirements: StageRequirements | null;
  gate: Criterion[];
}

/** What becomes of a pass that rests on changed checks. */
export interface Guard {
  mode: 'ask' | 'judge' | 'fail' | 'warn' | 'off';
  judge: Agent | null;
  /** Globs that add to the checks, or with `!` take from them. */
  paths: string[];
  /** Whether the pipeline asks for it. A default is dropped where a run has no file checkpoints. */
  written: boolean;
}

export type Work =
  { kind: 'run'; command: Command } | { kind: 'ask'; message: Template } | Prompt | Group | ForEach | Repeat;

/** Work for an agent. */
export interface Prompt {
  kind: 'prompt';
  text: Template;
  /** Whether the text holds `feedback` itself. If not, Pawl adds it. */
  readsFeedback: boolean;
  /** With a `choice`, the first that it may be. */
  agent: Agent;
  choice?: AgentChoice;
}

/** For a prompt whose `agent` or `model` has expressions, which are evaluated for each attempt. */
export interface AgentChoice {
  name: Template;
  model: Template | null;
  /** Those that the name may come out as. */
  agents: Agent[];
}

/** Written out in full wherever it is used, with its preset's settings and the stage's `model` filled in. */
export interface Agent {
  name: string;
  preset: Preset | null;
  command: Template[];
  protocol: 'acp' | 'stdin';
  /** To be chosen through the protocol. It is null where the command already chooses it. */
  model: string | null;
  env: Record<string, Template>;
  mcp: Record<string, McpServer<Template>>;
  permissions: Record<ToolKind, Permission>;
  /** How long an attempt may wait in all for its limits to pass. */
  waitMs: number;
  /** Takes over when this one is at a limit. The chain never comes back to an agent. */
  fallback: Agent | null;
}

export type Preset = 'claude' | 'codex' | 'gemini' | 'opencode' | 'copilot' | 'goose' | 'kiro';

export type McpServer<Text> =
  { command: Text[]; env: Record<string, Text> } | { url: Text; headers: Record<string, Text> };

/** As the Agent Client Protocol names them. */
export type ToolKind =
  'read' | 'edit' | 'delete' | 'move' | 'search' | 'execute' | 'think' | 'fetch' | 'switch_mode' | 'other';

export type Permission = 'allow' | 'ask' | 'deny';

/** Stages within a stage. Its `protect` and `workspace: read` are already written into each of them. */
export interface Group {
  kind: 'group';
  stages: Stage[];
  /** The value of each of the stage's outputs. */
  values: Record<string, Template>;
  /** For another pipeline: its inputs, which its stages see in place of all outside them, and their values. */
  call: { inputs: Fields; with: Record<string, Value> } | null;
}

/** A stage with `for-each` or `repeat` keeps only its id, name, needs, `if` and `on-fail`. The rest is each instance's. */
export interface ForEach {
  kind: 'for-each';
  list: Value;
  parallel: number;
  instance: Stage;
}

export interface Repeat {
  kind: 'repeat';
  until: Expression;
  max: number;
  instance: Stage;
}

/** A script holds no expressions: values never become shell text. */
export type Command = { script: string } | { argv: Template[] };

export interface Retry {
  attempts: number;
  delayMs: number;
  backoff: number;
  files: 'keep' | 'restore';
}

export interface Criterion {
  /** Unique in its gate. By default its ref, or else its position from 1. */
  id: string;
  /** The sentence. Where there is none, the command or expression that stands for it. */
  text: string;
  evidence: Evidence;
  /** Its own timeout, or else the stage's. */
  timeoutMs: number | null;
  /** Where its sentence is from. With `names`, it stands for criteria of a file that has yet to be read. */
  ref: Ref | { names: string[] } | null;
  advisory: boolean;
  failsFirst: boolean;
  /** Whether a pass is checked again before an effect and at the run's end. `clean` is in a fresh worktree. */
  recheck: boolean | 'clean';
  onFail: 'retry' | 'stop';
  /** How often its command is tried before it has failed. */
  retry: Omit<Retry, 'files'>;
}

export interface Ref {
  file: string;
  id: string;
}

export type Evidence =
  | { kind: 'expect'; expression: Expression }
  | { kind: 'run'; command: Command }
  /** `report` is a path or glob from where the command runs. Null is $PAWL_REPORT. */
  | { kind: 'tests'; command: Command; report: Template | null; match: Template | null; baseline: boolean }
  | { kind: 'judge'; agent: Agent }
  | { kind: 'approve'; message: Template | null };

export type FieldType = 'string' | 'number' | 'boolean' | 'list' | 'object';
export type Fields = Record<string, Field>;

export interface Field {
  type: FieldType;
  description?: string;
  default?: Json;
  enum?: Json[];
  items?: Field;
  fields?: Fields;
}

export interface ComputedField extends Field {
  value: Template;
}

/** CEL, checked at compile time. */
export interface Expression {
  cel: string;
  /** The expression as written, where that is not plain CEL: `stages.run-tests.status`. */
  source?: string;
}

/** Text with expressions in it. One that is a single expression keeps that value's type. */
export type Template = (string | Expression)[];

/** Data as it is written in a pipeline, with expressions anywhere in it. */
export type Value =
  | { literal: null | boolean | number }
  | { template: Template }
  | { items: Value[] }
  | { fields: Record<string, Value> };
