// Builds trees in which each check has the version of a chosen moment.

import type { Checkpoints } from '../git/checkpoints/checkpoints';
import type { Version } from '../git/checkpoints/versions';
import type { ChangedFile, Context } from './changed-files';
import type { Choice } from './check';
import { isSameVersion, type Moment } from './history';
import { Unreadable } from './parts/format';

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

    const { stored, targetsFor } = this.context;
    const [base, text] = [versions[code], stored.text(path, code)];
    // A source file stays away. In Rust it would not be compiled without its `mod` line, or would clash with a module.
    if (!base || text === undefined) return format.inSource ? undefined : wholeFile;
    const wanted = new Map(
      differing.map((check) => [
        check.part ?? '',
        check[choose(check)] === undefined ? undefined : stored.text(path, choose(check)),
      ]),
    );
    try {
      return {
        mode: base.mode,
        object: await this.files.storeText(format.withParts(text, wanted, targetsFor(path))),
      };
    } catch (error) {
      if (error instanceof Unreadable) return wholeFile;
      throw error;
    }
  }
}
