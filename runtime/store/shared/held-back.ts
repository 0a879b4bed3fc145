// What this store has looked at for secrets' values, and what it found. It never leaves this machine.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { problem } from '../../errors';
import { rename } from '../../system/files';
import { LEFT_OUT_FILE, type LeftOut, readLeftOut } from '../left-out';

export interface Finding {
  secret: string;
  /** The process lacked that secret, so the file may or may not hold its value. */
  unsure?: true;
}

export interface HeldFile extends Finding {
  path: string;
  object: string;
}

/** An artifact as it was when it was looked at. `stamp` changes whenever it does, and `pieces` are hashes. */
export interface SeenFile {
  stamp: string;
  size: number;
  pieces: string[];
  found?: Finding;
}

export interface HeldBack {
  /** The secrets that any process here has had. */
  secrets: string[];
  /** Whether an owner may have left files that nobody has looked at. */
  running: boolean;
  /** The masked forms of paths that hold a value. */
  names: Record<string, string>;
  trees: Record<string, HeldFile[]>;
  artifacts: Record<string, SeenFile>;
}

export function readHeldBack(runDir: string): HeldBack {
  const file = join(runDir, 'held-back.json');
  if (!existsSync(file)) return { secrets: [], running: false, names: {}, trees: {}, artifacts: {} };
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw problem('store-failed', {
      cause: `${file} is damaged. Remove it, and resume with all secrets set.`,
    });
  }
}

/** A fork holds back what its parent does, and lacks what its parent lacks. */
export function inheritHeldBack(parentDir: string, draft: string): void {
  const heldBack = readHeldBack(parentDir);
  const secretFiles = readLeftOut(parentDir)?.secretFiles;
  mkdirSync(draft, { recursive: true });
  if (heldBack.secrets.length > 0) writeHeldBack(draft, heldBack);
  // Its journal already names the stand-ins.
  const leftOut: LeftOut = { paths: [], secretFiles, trees: {} };
  if (secretFiles) writeFileSync(join(draft, LEFT_OUT_FILE), JSON.stringify(leftOut), { flush: true });
}

export function writeHeldBack(runDir: string, heldBack: HeldBack): void {
  const file = join(runDir, 'held-back.json');
  writeFileSync(`${file}.new`, JSON.stringify(heldBack), { flush: true });
  rename(`${file}.new`, file);
}
