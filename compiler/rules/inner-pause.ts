import type { Draft, StageDraft } from '../emit/draft';
import { isGroup, isPrompt } from '../emit/work';
import { workDoneBy } from '../kinds';
import { quote } from '../reporting/wording';
import { possibleAgents } from '../stage-walk';
import { child, isIncomplete, type Node, scalars } from '../yaml/tree';

/** Refuses a pause at `after-model` or `after-tools` where no `run` or ACP agent could reach that boundary. */
export function innerPause({ node, stages, used, report }: Draft): void {
  const refuse = (holder: Node, reason: string): void => {
    for (const boundary of scalars(pauseOf(holder))) {
      if (boundary.text === 'after-stage') continue;
      const message = `${quote(boundary.text)} has no effect here: it is a boundary inside a "run" or a "prompt", and ${reason}. Remove it.`;
      report.add('no-effect', boundary, message);
    }
  };
  for (const stage of stages) {
    if (mayRun(stage)) continue;
    refuse(
      stage.node,
      isPrompt(stage.node) ? 'an agent with "protocol: stdin" shows none' : 'this stage has none',
    );
  }
  if (!used && stages.length > 0 && !stages.some((stage) => mayRun(stage) && !pauseOf(stage.node)))
    refuse(node, 'no stage that can pause there inherits it');
}

function pauseOf(holder: Node): Node | undefined {
  return child(child(holder, 'checkpoint'), 'pause');
}

function mayRun({ node, stage: { work } }: StageDraft): boolean {
  if (work?.kind === 'prompt') return possibleAgents(work).some(({ protocol }) => protocol === 'acp');
  return workDoneBy('command').some((key) => node.entries.has(key)) || isGroup(node) || isIncomplete(node);
}
