// What a person does to the files of a run: edits, and git.
import { stoppedWhileWriting } from '../../runtime/core/decide/restores';
import type { State } from '../../runtime/core/state';
import { changesBetween, type FakeFiles, PERSONS_FILES } from './files';
import { isInside, ownerOf } from './paths';
import type { Pawl } from './pawl';
import { linesOf, TESTS } from './project';

/** Longer than the time within which an edit after a crash is taken for the work's. */
const PAUSE_MS = 5000;

export class Editor {
  private count = 0;

  /** `diverge` is called when the run's result may rightly differ from then on. */
  constructor(
    private readonly pawl: Pawl,
    private readonly diverge: () => void,
  ) {}

  /** In the workspace, or in a worktree that a stage will go on in. */
  editStopped(): void {
    const { files, oracle, state, machine } = this.pawl;
    if (state.location.worktree && !this.pawl.hasWorktree) return;
    const waiting = oracle.worktrees.waiting(state).map((worktree) => worktree.files);
    this.edit(waiting.length > 0 && machine.random.chance(0.6) ? machine.random.pick(waiting) : files);
  }

  /** Only where the stage that asks has the directory to itself, since an edit beside work is taken for that work. */
  editLive(state: State, stage: string): void {
    const { oracle } = this.pawl;
    const node = state.progress.byPath.get(stage);
    const { directory } = node;
    const place = oracle.worktrees.of(oracle.definitions.placeOf(stage));
    if (place && directory.holders.get(node) === 'write' && !stoppedWhileWriting(state, directory))
      this.edit(place);
  }

  commit(): void {
    this.note('commit');
    this.pawl.checkout.commit();
  }

  /** Stashes or switches branch. Gives the paths that changed. */
  putAside(how: 'stash' | 'switch'): string[] {
    this.note(how);
    return this.pawl.checkout[how]();
  }

  pop(): void {
    this.note('stash pop');
    this.pawl.checkout.pop();
  }

  /** The run is to go on with these files as the person has made them. */
  adopt(paths: string[]): void {
    const { edits } = this.pawl.oracle;
    edits.release(paths);
    for (const path of paths) edits.touched.add(path);
    if (paths.some((path) => !PERSONS_FILES.includes(path))) this.diverge();
  }

  /** Whether the stage had changed files in the workspace, and none of that is left. */
  hasLostWork(stage: string, paths: string[]): boolean {
    const { oracle, files } = this.pawl;
    const { found } = oracle.history.last.stages[stage];
    const own = (path: string) => isInside(path, stage);
    return paths.some(own) && !changesBetween(found, files.now).some(({ path }) => own(path));
  }

  private edit(place: FakeFiles): void {
    const { oracle, machine, files } = this.pawl;
    const { random } = machine;
    const ofStages = Object.keys(place.now).filter(ownerOf);
    const editsTests = place.now[TESTS] && random.chance(0.4);
    const others = () => random.pick(ofStages.length > 0 && random.chance(0.3) ? ofStages : PERSONS_FILES);
    const path = editsTests ? TESTS : others();
    const content = `edit ${++this.count}.`;
    this.note(`${content} ${path} ${oracle.worktrees.stageOf(place)}`);
    // They remove a test, which is theirs to do.
    const kept = editsTests ? linesOf(place.now, TESTS).filter((line) => line !== 'spare=') : [];
    place.write(path, [...kept, content].join('\n'), random.chance(0.5));
    if (random.chance(0.5)) place.writeBack([path]);
    oracle.edits.made(place, path, content);
    if (!PERSONS_FILES.includes(path) || place !== files) this.diverge();
  }

  private note(what: string): void {
    const { machine } = this.pawl;
    machine.trace.push(`$ ${what}`);
    machine.time += PAUSE_MS;
  }
}
