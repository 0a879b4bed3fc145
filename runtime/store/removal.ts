import { rmSync } from 'node:fs';
import { rename } from '../system/files';
import { draftFolder } from './layout';

/** The run goes whole or not at all. The caller holds its lock. */
export function removeRun(dir: string): void {
  const draft = draftFolder(dir);
  rmSync(draft, { recursive: true, force: true });
  rename(dir, draft);
  rmSync(draft, { recursive: true, force: true });
}
