// A person who keeps working beside a run, and who gives a flag only when a refusal asks for it.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { syncFolder } from '../../../runtime/system/files';
import { startProgram } from '../../support/pawl';
import { pick } from '../random';
import type { Oracle } from './oracle';
import { WHOLE } from './scenarios';
import type { Site } from './site';

export class Person {
  private edits = 0;

  constructor(
    private readonly site: Site,
    private readonly oracle: Oracle,
    private readonly random: () => number,
  ) {}

  /** Their editor and their git sync what they write. What those lose in a power cut is not Pawl's doing. */
  async work(folder: string, { inPlace = false, commit = false, tracked = 'notes' }) {
    const mark = `mark-person-${++this.edits}`;
    const file = this.random() < 0.4 ? tracked : `person-${this.edits}`;
    appendFileSync(join(folder, file), `${mark}\n`, { flush: true });
    syncFolder(folder);
    this.oracle.add({ mark, folder, file, inPlace });
    this.site.transcript.push(`The person adds ${mark} to ${join(folder, file)}.`);
    if (!commit) return;
    const git = 'git -c core.fsync=all';
    const script = `${git} add ${file}; ${git} commit -qm ${mark} ${file}; sync "$(git rev-parse --git-common-dir)/refs/heads"`;
    const { code, all } = await startProgram('with-git', [script], { dir: folder }, this.site.env).done;
    this.site.transcript.push(`The person commits it: ${all}[${code}]`);
  }

  /** What moves the run on. */
  onward(run): string[] {
    const [request] = run.waiting;
    if (!request) return ['resume', run.id];
    if (request.kind === 'approval') return ['approve', run.id, '--request', request.id];
    assert.ok(request.kind === 'in-doubt' && this.site.disks.length > 0, `It asks: ${request.message}`);
    const done = this.site.traced('effect').length > 0;
    // They mend only the files that they are told of.
    for (const { mark, folder, file } of done ? this.oracle.filesOf(run.id, request.stage) : []) {
      const path = join(folder, file);
      const named = request.message.includes(file);
      if (!named && (existsSync(path) || !request.message.includes('missing'))) continue;
      // Nothing can tell that a file which is missing was the stage's.
      if (!named) this.oracle.adopt({ mark, folder, file });
      writeFileSync(path, `${mark}\n${WHOLE}`, { flush: true });
      syncFolder(dirname(path));
      this.site.transcript.push(`The person mends ${file}.`);
    }
    return ['resolve', run.id, '--request', request.id, done ? '--done' : '--redo'];
  }

  /** The command that a refusal asks for, if it asks for one. */
  answer(args: string[], refusal: string): string[] | undefined {
    const flags = ['--restore', '--keep-files'];
    const offered = flags.filter((flag) => refusal.includes(flag));
    if (offered.length === 0) return undefined;
    const resume = /pawl (resume \S+) --restore/.exec(refusal)?.[1].split(' ');
    const repeated = args.some((arg) => flags.includes(arg)) && (!resume || args[0] === 'resume');
    assert.ok(!repeated, 'It asks for a flag that it was given');
    const flag = pick(this.random, offered);
    if (flag === '--restore') this.oracle.allowRestore();
    return [...(resume ?? args), flag];
  }
}
