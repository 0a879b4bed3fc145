// Keeps a run from starting a `once` effect that another run of its family has started since it was taken up.

import { dirname, join } from 'node:path';
import type { Event } from '../core/events';
import { attemptOf } from '../core/stage-queries';
import type { StageState } from '../core/stage-state';
import type { State } from '../core/state';
import { PawlError } from '../errors';
import { Fold } from '../reading/fold';
import { type Claim, EffectClaims } from '../store/effect-claims';
import { lockFile } from '../store/layout';
import { isLocked } from '../store/lock';

export class Family {
  /** For each effect, how many of its starts were over when its probe began. The probe speaks only for those. */
  private readonly probed = new Map<string, number>();

  constructor(
    private readonly state: State,
    private readonly claims: Pick<EffectClaims, 'of' | 'add'> = new EffectClaims(state),
  ) {}

  beforeProbe(effect: string): void {
    const claims = this.claims.of(effect);
    const open = claims.findIndex((claim) => claim.seed !== this.state.seed && this.mayBeUnderWay(claim));
    this.probed.set(effect, open < 0 ? claims.length : open);
  }

  /** Claims a start of the stage's work, or of one of its steps. If it may not start, gives what to record instead. */
  claim(node: StageState, effect: string): Event[] {
    const { id: run, seed } = this.state;
    for (;;) {
      const claims = this.claims.of(effect);
      const other = claims.slice(this.probed.get(effect)).findLast((claim) => claim.seed !== seed);
      const doubts = other ? this.doubts(node, other) : [];
      if (doubts.length > 0 || this.claims.add({ effect, run, seed }, claims.length)) return doubts;
    }
  }

  private doubts(node: StageState, { effect, run }: Claim): Event[] {
    const { redo, probed } = attemptOf(node);
    if (redo.includes(effect)) return [];
    const events: Event[] = [];
    if (!this.state.effects.has(effect)) events.push({ type: 'effects-inherited', effects: [effect], run });
    if (effect === node.identity && probed?.found === 'nothing') {
      const message = 'Its probe found nothing, but the other run may not have finished by then.';
      events.push({ type: 'probe-finished', stage: node.path, found: 'unknown', message });
    }
    return events;
  }

  private mayBeUnderWay({ effect, run, seed, elsewhere }: Claim): boolean {
    if (elsewhere) return true;
    if (seed === null) return run === '';
    const dir = join(dirname(this.state.dir), run);
    try {
      return isLocked(lockFile(dir)) && new Fold(dir).state.effects.get(effect)?.value === undefined;
    } catch (error) {
      if (error instanceof PawlError) return true;
      throw error;
    }
  }
}
