// All that the server and the extension say to each other beyond standard LSP. Types only.
import type { Field, Fields } from '../compiler/plan';
import type { Request, RunSummary } from '../runtime/summary';

export type { Field, Fields, Request, RunSummary };

export interface InitializationOptions {
  /** While this is false the server starts no program, so it cannot find runs. */
  trusted?: boolean;
}

export interface Notifications {
  'pawl/didGrantTrust': Record<string, never>;
}

export interface Requests {
  /** What a run of this pipeline needs. */
  'pawl/pipeline': { params: { uri: string }; result: PipelineInfo };
  /** Why a text is no value of the field, or null if it is one. */
  'pawl/checkField': { params: { field: Field; text: string }; result: string | null };
  /** What the command applies to now among the runs of these pipelines, newest first. */
  'pawl/offers': { params: { command: RunCommand; uris: string[] }; result: Offer[] };
  /** A folder from which the command line finds this run. */
  'pawl/runFolder': { params: RunTarget; result: string };
}

export type PipelineInfo =
  { valid: true; name: string; inputs: Fields } | { valid: false; errors: number; first: string };

/** The commands that lenses name, each with its one argument. */
export interface Targets {
  'pawl.run': PipelineTarget;
  'pawl.resume': RunTarget;
  'pawl.cancel': RunTarget;
  'pawl.logs': RunTarget;
  'pawl.approve': RequestTarget;
  'pawl.reject': RequestTarget;
  'pawl.answer': RequestTarget;
  'pawl.resolve': RequestTarget;
}

export type RunCommand = Exclude<keyof Targets, 'pawl.run'>;

export interface PipelineTarget {
  uri: string;
}

export interface RunTarget {
  run: Pick<RunSummary, 'id' | 'name' | 'status' | 'pipeline' | 'workspace' | 'dir' | 'started'>;
  stage?: string;
}

export interface RequestTarget extends RunTarget {
  request: Request;
}

export interface Offer<Target = RunTarget> {
  target: Target;
  /** Whether the run is its pipeline's latest, which is the one that lenses show. */
  latest: boolean;
}
