// The starts of `once` effects by a run and its forks, on whatever machine. Each run has a ref of its own, so a swap of
// that cannot keep two of them from the same effect. A swap of this one list does.

import { basename } from 'node:path';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import { makeCommit } from '../../git/remote/make-commit';
import type { Patience } from '../../git/remote/network-git';
import type { Remote } from '../../git/remote/remote';
import { type Claim, EffectClaims } from '../../store/effect-claims';
import { claimsRef } from '../../store/shared/format';
import { damagedRun, readJsonLines } from '../../store/shared/reader';
import { TaskQueue } from '../../system/queue';

const FILE = 'claims.jsonl';

export class SharedClaims {
  private commit: string | null = null;
  private claims: Claim[] = [];
  /** For each effect, how many starts by other runs were known when this one decided to start it. */
  private readonly known = new Map<string, number>();
  private readonly queue = new TaskQueue();

  constructor(
    private readonly remote: Remote,
    private readonly state: Pick<State, 'dir' | 'mark' | 'seed'>,
  ) {}

  /** Adds other runs' starts of the effect to this store's claims, where the owner looks before it starts one. */
  learn(effect: string, patience: Patience): Promise<void> {
    return this.queue.run(async () => {
      await this.fetch(patience);
      const local = new EffectClaims(this.state);
      const seeds = local.of(effect).map(({ seed }) => seed);
      for (const { run, seed } of this.ofOthers(effect)) {
        if (seeds.includes(seed)) seeds.splice(seeds.indexOf(seed), 1);
        else local.append({ effect, run, seed, elsewhere: true });
      }
      this.known.set(effect, this.ofOthers(effect).length);
    });
  }

  /** Throws `swap-lost` if another run has started the effect since `learn`. */
  add(effect: string, patience: Patience): Promise<void> {
    const { dir, mark, seed } = this.state;
    const run = basename(dir);
    return this.queue.run(async () => {
      for (;;) {
        const first = this.ofOthers(effect)[this.known.get(effect) ?? 0];
        const cause = `run ${first?.run} has just started the same effect`;
        if (first) throw problem('swap-lost', { run, remote: this.remote.name, cause });
        const claims = [...this.claims, { effect, run, seed }];
        const bytes = Buffer.from(claims.map((claim) => `${JSON.stringify(claim)}\n`).join(''));
        const commit = await makeCommit(this.remote.objects, this.commit, [{ path: FILE, bytes }]);
        if ((await this.remote.push(claimsRef(mark), commit, this.commit, patience)) === 'pushed') {
          [this.commit, this.claims] = [commit, claims];
          return;
        }
        await this.fetch(patience);
      }
    });
  }

  private ofOthers(effect: string): Claim[] {
    return this.claims.filter((claim) => claim.effect === effect && claim.seed !== this.state.seed);
  }

  private async fetch(patience: Patience): Promise<void> {
    const ref = claimsRef(this.state.mark);
    const commit =
      (await this.remote.fetch([ref], this.commit ? [this.commit] : [], patience)).get(ref) ?? null;
    if (commit === this.commit) return;
    const claims = commit ? await readJsonLines(this.remote, commit, FILE) : [];
    if (!claims?.every(isClaim))
      throw damagedRun(this.remote, basename(this.state.dir), `${ref} is not valid`);
    [this.commit, this.claims] = [commit, claims];
  }
}

function isClaim(value: unknown): value is Claim {
  const { effect, run, seed } = Object(value);
  return [effect, run, seed].every((each) => typeof each === 'string');
}
