import type { Draft } from '../emit/draft';
import { quote } from '../reporting/wording';
import { withNested } from '../stage-walk';
import { child, type Node, scalar, scalars, validKey } from '../yaml/tree';

const WHY_NOT_ONCE = 'the work of a worker that is lost starts again on another';

/** Refuses what cannot hold on a worker. */
export function runsOn({ node: top, stages, used, report }: Draft): void {
  const refuse = (at: Node, message: string): void => void report.add('not-on-a-worker', at, message);
  for (const { node, stage, readOnly } of stages) {
    const key = validKey(node, 'runs-on');
    if (!key) continue;
    const workspace = scalar(node, 'workspace');
    if (readOnly)
      refuse(
        key,
        '"runs-on" makes a stage isolated, but this one is inside a group with "workspace: read". Remove one of the two.',
      );
    else if (workspace && workspace.text !== 'isolated')
      refuse(
        workspace,
        `${quote(workspace.text)} shares the workspace, but a stage with "runs-on" is isolated. Remove one of the two.`,
      );
    if (stage.effect === 'once' && stage.work?.kind !== 'group')
      refuse(
        child(node, 'effect') ?? key,
        `"once" cannot hold with "runs-on": ${WHY_NOT_ONCE}. Remove "runs-on", or use "effect: idempotent" if the work is safe to repeat.`,
      );
    const inside = withNested(stage).slice(1);
    const once = inside.find(({ effect }) => effect === 'once');
    if (once)
      refuse(
        key,
        `This "runs-on" would hold the stage ${quote(once.id)}, which has "effect: once", but ${WHY_NOT_ONCE}. Move that stage out of the group.`,
      );
    const isolated = inside.find(({ workspace: own }) => own === 'isolated');
    if (isolated)
      refuse(
        key,
        `This "runs-on" would hold the isolated stage ${quote(isolated.id)}, but a group has one worktree on one worker. Move "runs-on" to the stages inside it.`,
      );
  }

  const remote = used
    ? undefined
    : stages.flatMap(({ stage }) => withNested(stage)).find((each) => each.runsOn);
  const isolation = child(top, 'isolation');
  for (const name of ['link', 'copy']) {
    const key = validKey(isolation, name);
    if (remote && key && scalars(child(isolation, name)).length > 0)
      refuse(
        key,
        `${quote(name)} takes files from this machine, but the stage ${quote(remote.id)} has "runs-on", and ignored files do not travel. Have "isolation.setup" make them.`,
      );
  }
}
