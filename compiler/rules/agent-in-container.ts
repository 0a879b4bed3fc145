import type { Draft } from '../emit/draft';
import { doneBy } from '../kinds';
import { quote } from '../reporting/wording';
import { withNested } from '../stage-walk';
import { validKey } from '../yaml/tree';

/** Refuses a prompt in a `container`: an agent runs on this machine, where it is installed and logged in. */
export function agentInContainer({ stages, report }: Draft): void {
  for (const { node, stage } of stages) {
    const key = validKey(node, 'container');
    const prompt = key && withNested(stage).find((inner) => doneBy(inner) === 'agent');
    if (!key || !prompt) continue;
    const message =
      prompt === stage
        ? '"container" cannot stand beside a prompt: an agent runs on this machine. Remove it, or move the checks that need it to a stage of their own.'
        : `This "container" would hold the stage ${quote(prompt.id)}, but an agent runs on this machine. Move it to the stages that need it.`;
    report.add('conflicting-keys', key, message);
  }
}
