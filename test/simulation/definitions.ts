// What the plan says of the stage at a path.

import type { Plan, Stage } from '../../compiler/plan';
import { walkStages } from '../../compiler/stage-walk';
import { ancestorsOf, idOf, isInstance } from './paths';

export class Definitions {
  private readonly byId = new Map<string, Stage>();

  constructor(plan: Plan) {
    this.learn(plan);
  }

  /** Stages that a new plan has dropped are still known. */
  learn({ stages }: Plan): void {
    // A stage comes before its instance, which has the same id.
    for (const { stage } of [...walkStages(stages)].reverse()) this.byId.set(stage.id, stage);
  }

  at(path: string): Stage {
    const stage = this.byId.get(idOf(path));
    return isInstance(path) && 'instance' in stage.work ? stage.work.instance : stage;
  }

  nests(path: string): boolean {
    return ['group', 'for-each', 'repeat'].includes(this.at(path).work?.kind);
  }

  isIsolated(path: string): boolean {
    return this.at(path).workspace === 'isolated';
  }

  /** The isolated stage whose worktree this one works in. Empty for the workspace. */
  placeOf(path: string): string {
    return path && this.isIsolated(path) ? path : this.outerOf(path);
  }

  /** The same, for the list that it is in. */
  outerOf(path: string): string {
    return ancestorsOf(path).find((each) => this.isIsolated(each)) ?? '';
  }

  /** Whether, if this stage fails, what a group around it retries or passes over depends on the order of work. */
  failsInRace(path: string): boolean {
    const around = ancestorsOf(path).map((each) => this.at(each));
    const catcher = around.findLastIndex(({ retry, onFail }) => retry.attempts > 1 || onFail === 'continue');
    return around.slice(0, catcher + 1).some(({ work }) => {
      if (work.kind !== 'group') return work.kind === 'for-each' && work.parallel > 1;
      return work.stages.some(({ needs }, index) => index > 0 && !needs.includes(work.stages[index - 1].id));
    });
  }
}
