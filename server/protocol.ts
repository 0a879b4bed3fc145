// All that the server and the extension say to each other beyond standard LSP. Types only.

import type { Location } from 'vscode-languageserver';
import type { Evidence, Field, Fields, Preset } from '../compiler/plan';
import type { RunDetail } from '../runtime/reading/detail';
import type { Layout } from '../runtime/reading/graph';
import type { MergePlan, NoMerge } from '../runtime/reading/merge-plan';
import type { Place } from '../runtime/reading/place';
import type { Restored, Undoing } from '../runtime/reading/restores';
import type { Review } from '../runtime/reading/review';
import type { ShownCriterion } from '../runtime/reading/under-plan';
import type {
  Caution,
  Change,
  CriterionSummary,
  Request,
  RunSummary,
  StageStatus,
  StageSummary,
} from '../runtime/summary';

export type {
  Caution,
  Change,
  CriterionSummary,
  Field,
  Fields,
  MergePlan,
  Place,
  Preset,
  Request,
  Restored,
  RunDetail,
  RunSummary,
  StageStatus,
  StageSummary,
  Undoing,
};

export interface InitializationOptions {
  /** While this is false the server starts no program, so it cannot find runs. */
  trusted?: boolean;
  /** The editor will say which files are pipelines. Otherwise every YAML file that it opens is one. */
  listsPipelines?: boolean;
}

/** From the editor to the server. */
export interface Notifications {
  'pawl/didGrantTrust': Record<string, never>;
  /** All the files that the editor takes for pipelines. The server leaves out those of other tools. */
  'pawl/setPipelines': { uris: string[] };
  /** The editor has merged a run's branch. */
  'pawl/didMoveBranches': Record<string, never>;
}

/** From the server to an editor that lists pipelines. */
export interface ServerNotifications {
  /** These pipelines, or their runs, have changed, come or gone. */
  'pawl/didChange': { uris: string[] };
}

export interface Requests {
  /** Every pipeline, or those of `uris` that still are one. */
  'pawl/pipelines': { params: { uris?: string[] }; result: PipelineView[] };
  /** Whether a file is edited as a pipeline: it is listed as one, or one uses it. */
  'pawl/isPipeline': { params: { uri: string }; result: boolean };
  /** What a run of this pipeline needs. */
  'pawl/pipeline': { params: PipelineTarget; result: PipelineInfo };
  /** Its stages as they are written, also in the files that it uses, each before those inside it. */
  'pawl/stages': { params: PipelineTarget; result: StageView[] };
  /** For each of these criteria of a stage, the index of the written one that it comes from, or -1. */
  'pawl/match': { params: StageTarget & { criteria: CriterionSummary[] }; result: number[] };
  /** The pipeline's newest runs. They are followed from now on. */
  'pawl/runs': {
    params: PipelineTarget & { limit: number };
    result: { runs: (RunView | DamagedRun)[]; total: number };
  };
  /** Null if the run has gone, or cannot be read. */
  'pawl/run': { params: PipelineTarget & { dir: string }; result: WholeRun | null };
  /** Why a text is no value of the field, or null if it is one. */
  'pawl/checkField': { params: { field: Field; text: string }; result: string | null };
  /** What the command applies to now among the runs of all pipelines, newest first. */
  'pawl/offers': { params: { command: RunCommand }; result: Offer[] };
  /** How the run stands at this moment. Null if it has gone, or cannot be read. */
  'pawl/standing': { params: RunTarget; result: Standing | null };
  /** Another run of its pipeline that has worked in this one's folder since it stopped, if there is one. */
  'pawl/superseder': { params: RunTarget; result: RunTarget | null };
  /** A folder from which the command line finds this run. */
  'pawl/runFolder': { params: RunTarget; result: string };
  /** A folder from which the command line finds this pipeline's runs. */
  'pawl/storeFolder': { params: PipelineTarget; result: string };
  /** Such a folder for each store that the workspace's pipelines use. */
  'pawl/storeFolders': { params: Record<string, never>; result: string[] };
  /** Lists a remote's runs, by the folders that `pawl list` gave. The result is those whose pipeline is not here. */
  'pawl/showViews': { params: { dirs: string[] }; result: string[] };
  /** The stages, checkpoints and inputs to choose from for a resume, a rewind or a fork. */
  'pawl/runChoices': { params: RunTarget; result: RunChoices };
  /** What a stage, a checkpoint or the whole run changed, as two trees. */
  'pawl/changes': { params: RunTarget; result: Pick<Review, 'from' | 'to' | 'changes' | 'ignored'> };
  /** What a request for approval is about. Null if the run has no file checkpoints. */
  /** What merging the run's branch would do now, or why it cannot be done. */
  'pawl/mergePlan': { params: RunTarget; result: MergePlan | NoMerge };
  'pawl/review': { params: RequestTarget & { seen?: SeenFiles }; result: ReviewView | null };
  /** A file of such a tree, or with `folder` the one on disk there, in base64. Null if there is none. */
  'pawl/file': {
    params: { dir: string; tree: string; path: string; folder?: string };
    result: string | null;
  };
  /** The run's restores after a time. */
  'pawl/restores': { params: RunTarget & { after: number }; result: Restored[] };
  /** What would undo the restore that made this rescue checkpoint. */
  'pawl/undoing': { params: Targets['pawl.undoRestore']; result: Undoing };
  /** The graph of a run, by default the latest, or else of the pipeline. Null if there is no plan to draw. */
  'pawl/graph': { params: PipelineTarget & { dir?: string }; result: GraphView | null };
}

export type PipelineInfo =
  { valid: true; name: string; inputs: Fields } | { valid: false; errors: number; first: string };

export interface ReviewView extends Omit<Review, 'patch'> {
  /** Whether it is of the whole run, since nothing is new after the last approval. */
  whole: boolean;
  /** Plain text on edits, on what fails without a change to the checks, and on cautions. Empty if there are none. */
  notes: string;
}

export type SeenFiles = Pick<Review, 'now' | 'versions'>;

export interface PipelineView extends PipelineTarget {
  name: string;
  valid: boolean;
  /** Its newest run, the one in `here`, and any other that is known to be running or waiting. Newest first. */
  runs: RunView[];
  /** The folder of the latest run on the files that it is among, which is the one that lenses follow. */
  here: string | null;
}

/** How a run, a stage or a criterion stands, which chooses its icon. */
export type Sign =
  | RunSummary['status']
  | StageStatus
  | CriterionSummary['verdict']
  /** A pass with cautions, or with failed or changed stages. */
  | 'qualified'
  /** A pass on older files. */
  | 'stale'
  /** Other work or checks are written than were run. */
  | 'changed'
  /** An advisory criterion that is not met. */
  | 'advisory'
  /** It waits out an agent's limit. */
  | 'limited'
  | 'pausing'
  | 'cancelling';

export interface StageView {
  /** Its path, without the `[…]` of instances. */
  stage: string;
  parent: string | null;
  location: Location;
  /** How it, or each of its instances, stands in the latest run. */
  statuses: Pick<StageSummary, 'id' | 'status' | 'attempts'>[];
  /** Such as "Passed · 3.0s". Null if the latest run lacks it. */
  label: string | null;
  criteria: CriterionView[];
}

/** A criterion as it is written. With a `ref` or instances, it has several results. */
export interface CriterionView {
  label: string;
  evidence: Evidence['kind'] | null;
  location: Location;
  /** All that is written of it, on one line. */
  source: string;
  results: Result[];
}

export type Result = ShownCriterion & { stage: string; sign: Sign; cautions?: Caution[] };

export interface RunView extends RunTarget {
  /** Such as "Failed at build · 1 of 3 stages passed". */
  label: string;
  sign: Sign;
  /** Its working time and cost. */
  spent: string;
  reason: string | null;
  updated: string;
  waiting: Request[];
  /** Each on one line. */
  cautions: string[];
  /** Whether it passed, but with cautions or failed stages. */
  qualified: boolean;
  /** When it last restored files, in milliseconds since 1970. */
  restored: number | null;
  /** Whether the pipeline has changed since it started. */
  outdated: boolean;
  /** The actions on the whole run, and on its waiting requests. */
  actions: Action[];
}

export interface Standing {
  summary: RunSummary & { place?: Place };
  label: string;
  /** When it was last started, resumed or rewound, in milliseconds since 1970. */
  takenUp: number;
  /** Whether a rewind or a fork has put it where it is. */
  rewound: boolean;
  /** Those that apply to the whole run, or to its requests. */
  commands: RunCommand[];
}

export interface DamagedRun {
  id: string;
  dir: string;
  damage: string;
  /** A newer Pawl made it, so there is nothing to repair. */
  newer: boolean;
}

export interface WholeRun extends RunView, Pick<RunDetail, 'attempts'> {
  stages: (Omit<StageSummary, 'criteria'> & {
    criteria: (Result & { label: string })[];
    label: string;
    sign: Sign;
    /** Its cost and tokens. */
    spent: string;
    location: Location | null;
    commands: RunCommand[];
    cautions: Caution[];
    qualified: boolean;
  })[];
  checkpoints: CheckpointView[];
}

export type CheckpointView = RunDetail['checkpoints'][number] & { label: string; commands: RunCommand[] };

export interface RunChoices {
  stages: (Pick<WholeRun['stages'][number], 'id' | 'label' | 'commands'> & {
    /** Whether it failed and the run went on, so that Redo Failed takes it up. */
    passedOver: boolean;
    /** Whether a redo of it has a command or an agent to read a note. */
    readsNotes: boolean;
  })[];
  checkpoints: CheckpointView[];
  /** Whether its checkpoints have files. */
  hasFiles: boolean;
  /** Each has the run's own value as its default. */
  inputs: Fields;
}

export interface GraphView {
  name: string;
  run: RunView | null;
  layout: Layout<GraphStage>;
}

export interface GraphStage extends Pick<StageSummary, 'id' | 'parent' | 'kind' | 'status'> {
  title: string;
  detail: string;
  sign: Sign;
  /** Whether it passed, but has or holds a caution or a failed stage. */
  qualified: boolean;
  /** Its gate's size, or the count of its verdicts. */
  gate: string | null;
  needs: string[];
  location: Location | null;
}

/** The commands that lenses and views name, each with its one argument. */
export interface Targets {
  'pawl.run': PipelineTarget & { until?: string };
  'pawl.runTo': PipelineTarget;
  'pawl.runInWorktree': PipelineTarget;
  'pawl.doctor': PipelineTarget;
  'pawl.cleanUp': PipelineTarget;
  'pawl.repair': DamagedTarget;
  'pawl.check': StageTarget;
  'pawl.showGraph': PipelineTarget & { dir?: string };
  'pawl.reveal': Location;
  'pawl.resume': RunTarget & { until?: string };
  'pawl.resumeTo': RunTarget;
  'pawl.pause': RunTarget;
  'pawl.cancel': RunTarget;
  'pawl.tell': RunTarget;
  'pawl.redo': RunTarget;
  'pawl.redoFailed': RunTarget;
  'pawl.logs': RunTarget;
  'pawl.diff': RunTarget;
  'pawl.rewind': RunTarget;
  'pawl.undoRestore': RunTarget & { checkpoint: string };
  'pawl.fork': RunTarget;
  'pawl.report': RunTarget;
  'pawl.merge': RunTarget;
  'pawl.openWorktree': RunTarget;
  'pawl.copyDescription': RunTarget;
  'pawl.showRun': RunTarget;
  'pawl.export': RunTarget;
  'pawl.remove': RunTarget;
  'pawl.review': RequestTarget;
  'pawl.approve': RequestTarget;
  'pawl.reject': RequestTarget;
  'pawl.answer': RequestTarget;
  'pawl.resolve': RequestTarget;
}

export type RunCommand = { [Id in keyof Targets]: Targets[Id] extends RunTarget ? Id : never }[keyof Targets];

export interface Action {
  command: RunCommand;
  title: string;
  target: RunTarget | RequestTarget;
}

export interface PipelineTarget {
  uri: string;
}

export interface StageTarget extends PipelineTarget {
  stage: string;
}

export interface DamagedTarget extends PipelineTarget {
  id: string;
}

export interface RunTarget {
  run: Pick<RunSummary, 'id' | 'name' | 'status' | 'pipeline' | 'workspace' | 'dir' | 'started'> & {
    /** Absent for a run in its pipeline's own folder. */
    place?: Place;
  };
  stage?: string;
  checkpoint?: string;
}

export interface RequestTarget extends RunTarget {
  request: Request;
  /** The files that an approval is of, as `--request` takes them. */
  reviewed?: string;
}

export interface Offer<Target = RunTarget> {
  /** The pipeline's URI. */
  uri: string;
  target: Target;
  /** Whether the run is its pipeline's latest, which is the one that lenses show. */
  latest: boolean;
}
