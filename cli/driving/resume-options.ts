// The flags that `resume` and the decisions share.

import { compile } from '../../compiler/compile';
import type { Plan } from '../../compiler/plan';
import { listFolder } from '../../runtime/system/list-folder';
import { refusal } from '../failure';
import { readSource } from '../pipelines/load';

export interface ResumeFlags {
  restore?: boolean;
  keepFiles?: boolean;
  pinned?: boolean;
  acceptChanges?: boolean;
}

/** What to do if the files or the pipeline changed while the run was stopped. */
export interface ResumeChoices {
  files?: 'restore' | 'keep';
  plan?: 'pinned' | 'accept';
}

export function choicesOf({ restore, keepFiles, pinned, acceptChanges }: ResumeFlags): ResumeChoices {
  if (restore && keepFiles) throw refusal('usage', 'Give either --restore or --keep-files, not both.');
  if (pinned && acceptChanges) throw refusal('usage', 'Give either --pinned or --accept-changes, not both.');
  return {
    files: restore ? 'restore' : keepFiles ? 'keep' : undefined,
    plan: pinned ? 'pinned' : acceptChanges ? 'accept' : undefined,
  };
}

/** Lets the runtime see whether a run's pipeline has changed. */
export function recompile(file: string): { plan: Plan | null; sources: string[] } {
  const { plan, sources } = compile(file, readSource, listFolder);
  return { plan, sources: [...sources.keys()] };
}

export function readJobs(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^[1-9]\d{0,5}$/.test(text))
    throw refusal('usage', `--jobs needs a whole number from 1, not "${text}".`);
  return Number(text);
}
