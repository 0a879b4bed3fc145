import { hasInstances } from '../../compiler/kinds';
import type { StageSummary } from '../../runtime/summary';
import { bold, dim, type Line, toned } from '../terminal/line';
import { attemptOf, FEW_INSTANCES } from '../views/stage';

interface RunningGroup {
  stage: StageSummary;
  count: number;
  done: number;
  failed: number;
}

/** The live display's counts for each running group, `for-each` and `repeat`. */
export class RunningGroups {
  private readonly open = new Map<string, RunningGroup>();

  /** `all` are the run's stages, from which a resumed stage's finished instances are counted. */
  enter(stage: StageSummary, all: StageSummary[]): void {
    const inside = hasInstances(stage.kind) ? all.filter(({ parent }) => parent === stage.id) : [];
    this.open.set(stage.id, { stage, count: inside.length, done: 0, failed: 0 });
    for (const each of inside.filter(({ finished, status }) => finished !== null && status !== 'pending'))
      this.finish(each);
  }

  stage(id: string): StageSummary | undefined {
    return this.open.get(id)?.stage;
  }

  list(id: string, count: number): void {
    const open = this.open.get(id);
    if (open) open.count = count;
  }

  finish({ id, parent, status }: StageSummary): void {
    this.open.delete(id);
    const open = this.open.get(parent ?? '');
    if (!open) return;
    open.done++;
    if (status === 'failed') open.failed++;
  }

  /** Whether the stage is inside a `for-each` so large that passes are not printed. */
  isAmongMany({ parent }: StageSummary): boolean {
    for (let open = this.open.get(parent ?? ''); open; open = this.open.get(open.stage.parent ?? '')) {
      if (open.stage.kind === 'for-each' && open.count > FEW_INSTANCES) return true;
    }
    return false;
  }

  /** A row for each group that has a count or an attempt number to show. */
  rows(): Line[] {
    return [...this.open.values()].flatMap((open) => {
      const facts = factsOf(open);
      const failed = open.failed > 0 ? [toned('red', `  ${open.failed} failed`)] : [];
      return facts ? [[dim('▸ '), bold(open.stage.id), dim(`  ${facts}`), ...failed]] : [];
    });
  }

  clear(): void {
    this.open.clear();
  }
}

function factsOf({ stage, count, done }: RunningGroup): string {
  if (stage.kind === 'for-each') return `${done} of ${count} done`;
  return stage.kind === 'repeat' ? `round ${count}` : attemptOf(stage);
}
