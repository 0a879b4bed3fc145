// Refuses a run that will need a container engine, and has none.
import type { Stage } from '../../../compiler/plan';
import { allDefinitions } from '../../core/definitions';
import type { Progress } from '../../core/state';
import { findEngine } from './engine';

const FINISHED = ['passed', 'skipped', 'failed'];

/** A run that has begun gives its progress, with the stages that it will try again put back. */
export async function checkEngine(stages: Stage[], progress?: Progress): Promise<void> {
  const finished = (path: string): boolean =>
    FINISHED.includes(progress?.byPath.get(path)?.status ?? '') ||
    (path.includes('/') && finished(path.slice(0, path.lastIndexOf('/'))));
  const needy = [...allDefinitions(stages)].find(({ path, stage }) => stage.container && !finished(path));
  if (needy) await findEngine(needy.path);
}
