// Checks that work starts on whole files, and that a stage passes with the files that its work made.
import { type Contents, changesBetween, type FakeFiles, isReport } from './files';
import { checkKept } from './keeping';
import type { Oracle } from './oracle';
import { isInside, ownerOf } from './paths';

export class Results {
  /** For each `once` stage whose effect has happened: the files then, and how long the history was. */
  readonly effects = new Map<string, { files: Contents; at: number }>();
  private powerWasCut = false;

  constructor(private readonly oracle: Oracle) {}

  /** The files of `once` work that was cut short are in no checkpoint. Says whether there is any such work. */
  excuseUnsaved(): boolean {
    const { history } = this.oracle;
    const unsaved = [...this.effects].filter(
      ([stage, { at }]) =>
        !history.instants
          .slice(at)
          .some(({ event }) => event.type === 'work-finished' && event.stage === stage),
    );
    for (const [stage] of unsaved) this.excuse(stage);
    return unsaved.length > 0;
  }

  /** Its effect is taken as done, though this run has no whole record of its files. */
  excuse(stage: string): void {
    const { touched } = this.oracle.edits;
    for (const file of ['top', 'log', 'other', 'loop']) touched.add(`${stage}/${file}`);
    touched.add('contended');
  }

  /** The files of interrupted commands are kept as they are, and those were never sure to be whole. */
  excuseHalfDone(): void {
    const { history, edits, worktrees } = this.oracle;
    for (const { now } of [worktrees.of(''), ...worktrees.all()]) {
      for (const path in now) {
        if (now[path] === '' && history.last.stages[ownerOf(path)]?.status !== 'passed')
          edits.touched.add(path);
      }
    }
  }

  /** The history has been cut back to what is on disk. */
  shorten(length: number): void {
    for (const effect of this.effects.values()) effect.at = Math.min(effect.at, length);
  }

  losePower(): void {
    this.powerWasCut = this.oracle.hasFiles;
  }

  /** Nothing in a simulation writes an empty file, but a power cut. `older` files may lack what has passed since. */
  checkSound(stage: string, place: FakeFiles | undefined, older = false): void {
    const { oracle } = this;
    if (!this.powerWasCut || !place) return;
    for (const path in place.now) {
      if (place.now[path] === '' && !oracle.edits.touched.has(path))
        oracle.fail('whole', `${stage} met an emptied ${path}`);
    }
    if (!older) checkKept(oracle, oracle.worktrees.stageOf(place), place.now, 'whole');
  }

  /** `made` is the files as the attempt's work left them, if it ran. */
  checkPassing(stage: string, made: Contents | undefined, files: Contents): void {
    const { oracle } = this;
    const { work, effect } = oracle.definitions.at(stage);
    const expected = effect === 'once' ? this.effects.get(stage)?.files : made;
    if (!oracle.hasFiles || work?.kind !== 'run' || !expected) return;
    const lost = changesBetween(expected, files).find(
      ({ path }) => isInside(path, stage) && !isReport(path) && !oracle.edits.touched.has(path),
    );
    oracle.require(!lost, 'whole', `${stage} passed with ${lost?.path} ${lost?.kind}`);
  }
}
