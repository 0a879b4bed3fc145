// The owner's copies of an attempt's artifacts, outputs and logs, for an act that runs on a worker.

import {
  appendFileSync,
  createReadStream,
  createWriteStream,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  statSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Job } from '../../core/actions';
import { artifactsFolder, attemptFolder } from '../../core/render/attempt-folder';
import { lstatInside } from '../../git/plumbing/file-lookup';
import type { ObjectStore } from '../../git/plumbing/object-store';
import { attemptPath, writeFiles } from '../../runner/temporal/folders';
import type { Progress, Report } from '../../runner/temporal/protocol';
import { clearArtifacts, syncArtifacts } from '../../store/artifacts';
import { hookLogFile, logFile } from '../../store/layout';
import { RAW_FILES } from '../../store/unmasked';
import { rename } from '../../system/files';
import { removeFolder } from '../../system/remove-folder';
import type { Recorder } from '../recorder';

const SET_UP_LOG = hookLogFile('', 'setup');

export class AttemptFiles {
  private readonly shown = { setUp: 0, act: 0 };
  private readonly dir: string;

  /** `job` is missing for an act that runs no command of an attempt. */
  constructor(
    private readonly recorder: Recorder,
    private readonly job: Job | undefined,
  ) {
    this.dir = recorder.state.dir;
    if (job)
      mkdirSync(artifactsFolder(attemptFolder(this.dir, job.stage, job.position)), { recursive: true });
  }

  logSizes(): Record<string, number> {
    return Object.fromEntries(
      this.logsIn(this.dir).map((path) => [path, statSync(join(this.dir, path)).size]),
    );
  }

  /** Shows what is new of the output, and adds it to the log until the whole arrives. */
  show({ output }: Progress): void {
    const { recorder, job, dir } = this;
    for (const source of ['setUp', 'act'] as const) {
      const end = output[source];
      const added = (end?.length ?? 0) - this.shown[source];
      if (!end || added <= 0) continue;
      this.shown[source] = end.length;
      const text = added > end.text.length ? `…\n${end.text}` : end.text.slice(-added);
      if (source === 'setUp') recorder.tell({ type: 'hook-output', hook: 'setup', text });
      else if (job) {
        appendFileSync(
          logFile(attemptFolder(dir, job.stage, job.position), end.criterion, job.recheck),
          text,
        );
        recorder.tell({ type: 'output', stage: job.stage, criterion: end.criterion, text });
      }
    }
  }

  /** It takes only this attempt's files, whatever else the tree has. Doing it again changes nothing. */
  async receive(objects: ObjectStore, { folders, logSizes, tree }: Report): Promise<void> {
    const { job, dir } = this;
    // Where `gc` finds what a kill leaves.
    const arrived = mkdtempSync(`${objects.gitDir}-`);
    try {
      if (folders) await writeFiles(objects, folders, arrived);
      for (const path of this.logsIn(arrived)) await this.addToLog(arrived, path, logSizes[path]);
      // With no tree, the worker may never have been given the artifacts that are here.
      if (!job || job.recheck || !tree) return;
      const artifacts = `${attemptPath(job)}/artifacts`;
      const outputs = `${attemptPath(job)}/${RAW_FILES.outputs}`;
      clearArtifacts(join(dir, artifacts));
      if (lstatInside(arrived, artifacts)?.isDirectory())
        rename(join(arrived, artifacts), join(dir, artifacts));
      else mkdirSync(join(dir, artifacts));
      if (lstatInside(arrived, outputs)?.isFile()) rename(join(arrived, outputs), join(dir, outputs));
      syncArtifacts(join(dir, artifacts));
    } finally {
      removeFolder(arrived);
    }
  }

  private logsIn(root: string): string[] {
    const folder = this.job && attemptPath(this.job);
    const names = folder && lstatInside(root, folder)?.isDirectory() ? readdirSync(join(root, folder)) : [];
    const paths = names.filter((name) => name.endsWith('.log')).map((name) => `${folder}/${name}`);
    return [SET_UP_LOG, ...paths].filter((path) => lstatInside(root, path)?.isFile());
  }

  private async addToLog(arrived: string, path: string, before = 0): Promise<void> {
    const [part, log] = [join(arrived, path), join(this.dir, path)];
    appendFileSync(log, '');
    const { size } = statSync(log);
    // Many worktrees add to the log of set-up at once.
    const start = path === SET_UP_LOG ? size : Math.min(before, size);
    // Written over what was shown live, so that whoever follows the log never sees it shrink.
    await pipeline(
      createReadStream(part),
      createWriteStream(log, path === SET_UP_LOG ? { flags: 'a' } : { flags: 'r+', start }),
    );
    if (path !== SET_UP_LOG) truncateSync(log, start + statSync(part).size);
  }
}
