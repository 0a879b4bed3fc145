// Builds trees in which each check has the version of a chosen moment.

import type { Checkpoints } from '../git/checkpoints';
import type { Version } from '../git/versions';
import type { ChangedFile, Context } from './changed-files';
import type { Choice } from './check';
import { isSameVersion, type Moment } from './history';
import { Unreadable } from './parts/format';
import { FORMATS } from './parts/formats';

export class TreeBuilder {
  constructor(
    private readonly files: Checkpoints,
    private readonly tree: string,
    private readonly changed: ChangedFile[],
    private readonly context: Context,
  ) {}

  /** All that is no check is as it was at the moment `code`. */
  async build(choose: Choice, code: Moment = 'present'): Promise<string> {
    const versions = new Map<string, Version | undefined>();
    for (const file of this.changed) {
      const version = await this.versionOf(file, choose, code);
      if (!isSameVersion(version, file.versions.present)) versions.set(file.path, version);
    }
    return this.files.withVersions(this.tree, versions);
  }

  private async versionOf(file: ChangedFile, choose: Choice, code: Moment): Promise<Version | undefined> {
    const { path, versions, checks, format } = file;
    const differing = checks.filter((check) => check[choose(check)] !== check[code]);
    const [first] = differing;
    if (!first) return versions[code];
    const wholeFile = versions[choose(first)];
    if (!format) return wholeFile;

    const { stored, targets } = this.context;
    const [base, text] = [versions[code], stored.text(path, code)];
    // Without its `mod` line a Rust file is never compiled, and beside a module of the same name it is an error.
    if (!base || text === undefined) return format === FORMATS.rust ? undefined : wholeFile;
    const wanted = new Map(
      differing.map((check) => [
        check.part ?? '',
        check[choose(check)] === undefined ? undefined : stored.text(path, choose(check)),
      ]),
    );
    try {
      return { mode: base.mode, object: await this.files.storeText(format.withParts(text, wanted, targets)) };
    } catch (error) {
      if (error instanceof Unreadable) return wholeFile;
      throw error;
    }
  }
}
