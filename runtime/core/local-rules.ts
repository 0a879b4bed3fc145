// What a run covers once another clone has taken it up.
import type { Coverage, LocalRules } from './event-fields';

/** The clone's rules come first, which makes them the weakest, as they are for git. */
export function withLocalRules(coverage: Coverage | null, local: LocalRules | undefined): Coverage | null {
  if (!coverage || !local) return coverage;
  return {
    ...coverage,
    ignore: [...local.ignore, ...coverage.ignore],
    tracked: [...coverage.tracked, ...local.tracked],
  };
}
