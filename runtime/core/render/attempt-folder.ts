// Names inside a run's folder. Expressions and commands are given these paths.
import { join } from 'node:path';

/** The position makes it unique. The stage's path is there only for whoever browses the store. */
export function attemptFolder(runDir: string, stage: string, position: number): string {
  return join(runDir, 'attempts', `${position}-${stage.replace(/[^\w-]+/g, '_').slice(0, 60)}`);
}

export function artifactsFolder(attemptDir: string): string {
  return join(attemptDir, 'artifacts');
}
