// A project's files, edited in memory, and written only once every edit is known to be sound.
import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, PawlError } from '../../../runtime/errors';
import { isInside } from '../../../runtime/store/run-location';
import { rename } from '../../../runtime/system/files';
import { refusal } from '../../failure';

const BOM = '\ufeff';

function cannotEdit(place: string, cause: string, fix: string): PawlError {
  return refusal('unreadable-file', `Cannot add to ${place}: ${cause}. ${fix} No file was changed.`);
}

export class ProjectFile {
  /** Without the byte-order mark. Empty for a new file. */
  text: string;
  readonly eol: string;
  readonly original: string;
  readonly bom: string;

  /** `path` has its links followed. */
  constructor(
    readonly name: string,
    readonly path: string,
  ) {
    const exists = existsSync(path);
    if (exists && !statSync(path).isFile()) throw cannotEdit(name, 'it is not a file', 'Move it away.');
    const bytes = exists ? readFileSync(path) : Buffer.alloc(0);
    if (!isUtf8(bytes) || bytes.includes(0))
      throw cannotEdit(name, 'it is not UTF-8 text', 'Save it as UTF-8.');
    const whole = bytes.toString();
    this.bom = whole.startsWith(BOM) ? BOM : '';
    this.original = whole.slice(this.bom.length);
    this.text = this.original;
    this.eol = whole.includes('\r\n') ? '\r\n' : '\n';
  }

  get changed(): boolean {
    return this.text !== this.original;
  }

  /** The place is an offset, or a line and column from 1. Null for the whole file. */
  mistake(
    place: number | { line: number; column: number } | null,
    cause: string,
    fix = 'Mend it.',
  ): PawlError {
    if (typeof place !== 'number')
      return cannotEdit(place ? `${this.name}:${place.line}:${place.column}` : this.name, cause, fix);
    const lines = this.text.slice(0, place).split('\n');
    return this.mistake({ line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 }, cause, fix);
  }
}

export class ProjectFiles {
  private readonly files = new Map<string, ProjectFile>();

  /** No link is followed out of `top`: a project's settings must not land in the user's own. */
  constructor(private readonly top: string) {}

  get all(): ProjectFile[] {
    return [...this.files.values()];
  }

  open(name: string): ProjectFile {
    try {
      const path = followLinks(resolve(name));
      if (!isInside(this.top, path))
        throw cannotEdit(
          name,
          `a link leads out of the project, to ${path}`,
          'Put a copy in place of the link.',
        );
      const file = this.files.get(path) ?? new ProjectFile(name, path);
      this.files.set(path, file);
      return file;
    } catch (error) {
      throw error instanceof PawlError ? error : cannotEdit(name, messageOf(error), 'Mend that.');
    }
  }

  /** Every draft is written before any file is replaced, so that a full disk or a read-only file changes none. */
  save(): void {
    const made: string[] = [];
    const drafts = this.all
      .filter(({ changed }) => changed)
      .map((file) => ({ file, draft: `${file.path}.${process.pid}.new` }));
    for (const { file, draft } of drafts) {
      try {
        const mode = statSync(file.path, { throwIfNoEntry: false })?.mode;
        if (mode !== undefined) accessSync(file.path, constants.W_OK);
        made.push(mkdirSync(dirname(draft), { recursive: true }) ?? draft);
        writeFileSync(draft, file.bom + file.text, { mode, flush: true });
        if (mode !== undefined) chmodSync(draft, mode);
      } catch (error) {
        for (const path of made) rmSync(path, { recursive: true, force: true });
        throw refusal(
          'unwritable-file',
          `Cannot write ${file.name}: ${messageOf(error)}. No file was changed.`,
        );
      }
    }
    for (const { file, draft } of drafts) rename(draft, file.path);
  }
}

/** As far as the path exists. It throws for a link that leads nowhere. */
function followLinks(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })
    ? realpathSync.native(path)
    : join(followLinks(dirname(path)), basename(path));
}
