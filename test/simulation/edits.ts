// Follows what a person writes, and checks what becomes of it.
import type { Event } from '../../runtime/core/events';
import { type Contents, type FakeFiles, PERSONS_FILES } from './files';
import type { Oracle } from './oracle';

interface Edit {
  place: FakeFiles;
  path: string;
  /** No other edit has the same. */
  content: string;
  /** Whether they have since let Pawl undo it, or moved it away themselves. */
  released?: boolean;
}

export class Edits {
  /** The files that need not be as their stages left them. */
  readonly touched = new Set<string>();
  private edits: Edit[] = [];

  constructor(private readonly oracle: Oracle) {}

  made(place: FakeFiles, path: string, content: string): void {
    this.forget((edit) => edit.path === path);
    this.edits.push({ place, path, content });
    this.touched.add(path);
  }

  /** With no paths, all of them. */
  release(paths?: string[]): void {
    for (const edit of this.edits) edit.released ||= !paths || paths.includes(edit.path);
  }

  /** A power cut or the person has destroyed files. What Pawl had no record of is not its loss. */
  destroyed(): void {
    this.forget((edit) => edit.place.now[edit.path] !== edit.content && !this.isRecorded(edit));
  }

  recorded(event: Event): void {
    const message = (event.type === 'attempt-failed' && event.failure.message) || '';
    this.oracle.require(
      !/put back: .*guarded|Files changed under/.test(message),
      'edits',
      `the work was told: ${message}`,
    );
    if (event.type === 'stage-finished' && event.status === 'passed') this.checkInPlace();
  }

  /** A stage's own files are its to restore, and a worktree's go with it. */
  checkInPlace(): void {
    const workspace = this.oracle.worktrees.of('');
    for (const { place, path, content, released } of this.oracle.hasFiles ? this.edits : []) {
      if (released || place !== workspace || !PERSONS_FILES.includes(path)) continue;
      this.oracle.require(place.now[path] === content, 'edits', `"${content}" is gone from ${path}`);
    }
  }

  /** `changes` are those that a stage's commit has as its own. Edits in a worktree are part of its stage. */
  checkCommit(stage: string, changes: Contents): void {
    const workspace = this.oracle.worktrees.of('');
    const edit = this.edits.find(
      ({ place, path, content, released }) => !released && place === workspace && changes[path] === content,
    );
    this.oracle.require(!edit, 'edits', `"${edit?.content}" is in the commit of ${stage}`);
  }

  /** `places` are the files of all the directories, commits and stashes that there are. */
  checkNoneLost(places: () => Contents[]): void {
    for (const edit of this.oracle.hasFiles ? this.edits : []) {
      const { path, content } = edit;
      const held = places().some((files) => files[path]?.includes(content)) || this.isRecorded(edit);
      this.oracle.require(held, 'rescue', `"${content}" of ${path} is nowhere`);
    }
  }

  private isRecorded({ path, content }: Edit): boolean {
    return this.oracle.recordedTrees().some((files) => files[path]?.includes(content));
  }

  private forget(isOver: (edit: Edit) => boolean): void {
    this.edits = this.edits.filter((edit) => !isOver(edit));
  }
}
