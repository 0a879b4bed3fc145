import { aboutCriterion } from '../announce';
import type { ActOf } from '../core/actions';
import { stageAt } from '../core/state';
import { type ActContext, snapshot } from './world';

/** Gathers one criterion's evidence. */
export async function check(act: ActOf<'check'>, { recorder, world, signal }: ActContext): Promise<void> {
  const { stage, criterion, tree } = act;
  const node = stageAt(recorder.state.progress, stage);
  for (const event of aboutCriterion('check-started', node, criterion)) recorder.tell(event);
  const finding = await world.check(act, signal);
  if (!finding) return;
  const after = await snapshot(world);
  const changes = tree && after && tree !== after ? await world.files?.changes(tree, after) : undefined;
  recorder.record({ type: 'verdict-given', stage, criterion, ...finding, tree, after });

  const changed = changes?.filter(({ kind }) => kind !== 'added').map(({ path }) => path) ?? [];
  if (changed.length === 0) return;
  const more = changed.length > 5 ? ` and ${changed.length - 5} more` : '';
  recorder.notice(
    'warning',
    `The check of criterion ${criterion} in ${stage} changed ${changed.slice(0, 5).join(', ')}${more}, ` +
      'so the gate did not judge the files that it leaves.',
  );
}
