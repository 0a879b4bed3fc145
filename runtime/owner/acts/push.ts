// In a shared run, an effect waits for the remote twice: before its start is recorded, and before it begins.

import type { Act, ActOf } from '../../core/actions';
import type { StageState } from '../../core/stage-state';
import { stageAt } from '../../core/state';
import type { ActContext } from './act-context';

function onceEffectOf({ stage, identity }: StageState): string | null {
  return stage.effect === 'once' ? identity : null;
}

export async function push({ stage }: ActOf<'push'>, { recorder, signal }: ActContext): Promise<void> {
  const { share, state } = recorder;
  if (await share?.beforeEffect(onceEffectOf(stageAt(state.progress, stage)), signal))
    share?.readyStages.add(stage);
}

/** For an act that does a stage's work. */
export function afterClaim<A extends Act & { stage: string }>(
  performer: (act: A, context: ActContext) => Promise<void>,
): typeof performer {
  return async (act, context) => {
    const { share, state } = context.recorder;
    const node = stageAt(state.progress, act.stage);
    const waits = share && node.stage.effect !== 'none';
    if (!waits || (await share.claimEffect(onceEffectOf(node), context.signal)))
      await performer(act, context);
  };
}
