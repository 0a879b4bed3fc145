// Checks that no effect starts, and no run passes, on files that a rechecked criterion has not passed on.
import { walkStages } from '../../compiler/stage-walk';
import type { Job } from '../../runtime/core/actions';
import type { Event } from '../../runtime/core/events';
import type { Contents } from './files';
import type { Oracle } from './oracle';
import { ancestorsOf, idOf, isInstance, ownerOf, parentOf } from './paths';
import type { Random } from './random';
import { criterionOf, type Scenario } from './scenario';
import { SET_UP } from './worktrees';

/** Has criteria checked again, and lets some commands fail on the files of a stage. */
export function addRechecks(scenario: Scenario, random: Random, dense: boolean): void {
  const { plan, scripts } = scenario;
  scenario.brokenBy = {};
  for (const { stage } of walkStages(plan.stages)) {
    // By chance alone, few plans have an effect after a command's pass.
    if (dense && stage.work?.kind === 'run') {
      if (stage.effect === 'none' && random.chance(0.5)) stage.effect = 'idempotent';
      scripts[stage.id].criteria.again = { from: 1, writes: random.chance(0.3) };
      stage.gate.push(criterionOf('again', 'run', 1));
    }
    for (const criterion of stage.gate) {
      if (criterion.evidence.kind !== 'run' || criterion.advisory || random.chance(0.15)) continue;
      criterion.recheck = plan.checkpoint.files !== 'none' && random.chance(0.3) ? 'clean' : true;
      if (random.chance(0.15)) scenario.brokenBy[criterion.id] = random.pick(Object.keys(scripts));
    }
  }
}

export class Proven {
  /** Whether a person has seen to whatever made a recheck fail. */
  mended = false;
  /** The command of each stage's criterion, as its gate ran it. */
  private readonly commands = new Map<string, string>();
  /** Each command that has passed, with how and on which files. */
  private readonly passes = new Set<string>();
  /** Without checkpoints, a pass counts only in the process that made it. */
  private owners = 0;

  constructor(private readonly oracle: Oracle) {}

  inherit(parent: Proven): void {
    for (const [key, command] of parent.commands) this.commands.set(key, command);
    for (const pass of parent.passes) this.passes.add(pass);
  }

  isBroken(command: string, files: Contents): boolean {
    const culprit = this.oracle.scenario.brokenBy?.[command];
    const wrote = (path: string) => path.endsWith('/top') && idOf(ownerOf(path)) === culprit;
    return !this.mended && Object.keys(files).some(wrote);
  }

  gatePassed(job: Job, criterion: string, files: Contents): void {
    this.commands.set(`${job.stage} ${criterion}`, commandOf(job));
    if (this.oracle.hasFiles) this.passed(job, files, false);
  }

  passed(job: Job, files: Contents, clean: boolean): void {
    this.passes.add(`${commandOf(job)} ${clean} ${this.nameOf(files)}`);
  }

  recorded(event: Event): void {
    const { definitions, history } = this.oracle;
    if (event.type === 'run-resumed') this.owners++;
    // A rewind brings back a pass whose commands are not the latest that the stage ran.
    if (event.type === 'stage-finished') history.last.stages[event.stage].commands = new Map(this.commands);
    if (event.type === 'run-rested' && event.status === 'passed') this.require('', 'the run passed');
    if (event.type !== 'work-started' || definitions.at(event.stage).effect === 'none') return;
    // Work that goes on is not asked to have kept the criteria true half way, unless a person has edited since.
    const since = (types: string[]) =>
      history.instants.findLastIndex(
        (each, at, all) =>
          at < all.length - 1 && types.includes(each.event.type) && each.event.stage === event.stage,
      );
    const begun = since(['work-started']);
    const saved = since(['checkpoint-taken']) > since(['attempt-started']);
    const later = history.instants.slice(begun).map((each) => each.event.type);
    const rewound = history.instants
      .slice(since(['attempt-started']))
      .some((each) => each.event.type === 'run-rewound');
    if (rewound ? since(['checkpoint-taken']) >= 0 : saved && !later.includes('edits-found')) return;
    this.require(event.stage, `the effect of ${event.stage} started`);
  }

  /** `effect` is empty at the run's end. */
  private require(effect: string, what: string): void {
    const { oracle } = this;
    const { definitions, history, worktrees } = oracle;
    const files = this.nameOf(worktrees.of(definitions.placeOf(effect)).now);
    for (const [stage, { status, commands }] of Object.entries(history.last.stages)) {
      if (status !== 'passed' || !this.counts(stage) || !this.reaches(stage, effect)) continue;
      for (const { id, recheck } of definitions.at(stage).gate) {
        const passed = (clean: boolean) =>
          this.passes.has(`${commands.get(`${stage} ${id}`)} ${clean} ${files}`);
        const holds = !recheck || passed(true) || (recheck === true && passed(false));
        oracle.require(holds, 'proven', `${what} though ${id} of ${stage} had not`);
      }
    }
  }

  /** Not in a group that failed, nor in a round that another has followed. */
  private counts(stage: string): boolean {
    const { definitions, history } = this.oracle;
    const { stages } = history.last;
    return [stage, ...ancestorsOf(stage)].every((path) => {
      if (definitions.at(path).work?.kind === 'group' && ['ending', 'failed'].includes(stages[path].status))
        return false;
      if (!isInstance(path) || definitions.at(parentOf(path)).work.kind !== 'repeat') return true;
      return !(path.replace(/\d+(?=\]$)/, (round) => String(Number(round) + 1)) in stages);
    });
  }

  /** Whether the stage's work is sure to be among the effect's files. */
  private reaches(stage: string, effect: string): boolean {
    const { definitions, history } = this.oracle;
    const around = effect ? [effect, ...ancestorsOf(effect)] : [];
    const apart = [stage, ...ancestorsOf(stage)].filter((path) => !around.includes(path));
    // A worktree has what was finished before its stage began.
    const worktree = around.findLast(
      (path) => definitions.isIsolated(path) && !ancestorsOf(stage).includes(path),
    );
    const { stages } = worktree ? history.last.stages[worktree].before : history.last;
    return apart.every(
      (path) => stages[path]?.status === 'passed' || !(worktree || definitions.isIsolated(path)),
    );
  }

  private nameOf(files: Contents): string {
    if (!this.oracle.hasFiles) return String(this.owners);
    return JSON.stringify(
      Object.entries(files)
        .filter(([path]) => path !== SET_UP)
        .sort(),
    );
  }
}

function commandOf({ command, env }: Job): string {
  return JSON.stringify([command, env]);
}
