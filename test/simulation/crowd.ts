// Checks who works beside whom.
import type { Job } from '../../runtime/core/actions';
import type { FakeFiles } from './files';
import type { Oracle } from './oracle';
import { ancestorsOf, isInstance, parentOf } from './paths';

export class Crowd {
  /** The stages that have a command running, and where. */
  private readonly working = new Map<string, FakeFiles>();

  private readonly rechecking = new Set<FakeFiles>();

  constructor(private readonly oracle: Oracle) {}

  enter({ stage }: Job, place: FakeFiles): void {
    const { oracle, working } = this;
    const { definitions, scenario, worktrees } = oracle;
    oracle.require(!working.has(stage), 'alone', `${stage} runs twice at once`);
    oracle.require(place === worktrees.of(definitions.placeOf(stage)), 'isolation', `${stage} is misplaced`);
    const reads = (path: string) => definitions.at(path).workspace === 'read';
    for (const [other, where] of oracle.hasFiles ? working : []) {
      if (where === place && !(reads(stage) && reads(other)))
        oracle.fail('alone', `${stage} joined ${other}`);
    }
    oracle.require(!oracle.hasFiles || !this.rechecking.has(place), 'alone', `${stage} joined a recheck`);
    working.set(stage, place);
    oracle.require(working.size <= scenario.jobs, 'limits', `${working.size} stages work at once`);
    const instances = [...working.keys()].flatMap((path) => [path, ...ancestorsOf(path)].filter(isInstance));
    for (const series of instances.map(parentOf)) {
      const { work } = definitions.at(series);
      const { size } = new Set(instances.filter((path) => parentOf(path) === series));
      if (size > (work.kind === 'for-each' ? work.parallel : 1))
        oracle.fail('limits', `${size} instances of ${series} work at once`);
    }
  }

  leave({ stage }: Job): void {
    this.working.delete(stage);
  }

  /** A recheck may write, whatever the stage that waits for it may. */
  async recheck<T>(place: FakeFiles, body: () => Promise<T>): Promise<T> {
    const { oracle, working, rechecking } = this;
    const isFree = !rechecking.has(place) && ![...working.values()].includes(place);
    oracle.require(isFree || !oracle.hasFiles, 'alone', 'a recheck joined other work');
    rechecking.add(place);
    try {
      return await body();
    } finally {
      rechecking.delete(place);
    }
  }

  /** A restore or a merge is about to change a file. */
  touched(place: FakeFiles, path: string): void {
    for (const [stage, where] of this.working) {
      if (where === place) this.oracle.fail('alone', `${path} was restored under ${stage}`);
    }
  }
}
