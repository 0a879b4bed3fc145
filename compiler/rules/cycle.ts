import type { Declaration, Draft, Need } from '../emit/draft';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';

const LONGEST_SPELLING = 20;

interface Step {
  stage: Declaration;
  /** How many of the stage's needs have been followed. */
  followed: number;
}

/** Reports stages that wait for each other. Cycles that share a stage get one message. */
export function cycle({ stages, report }: Draft): void {
  const visited = new Set<Declaration>();
  for (const { declaration } of stages) {
    if (visited.has(declaration)) continue;
    visited.add(declaration);
    const path: Step[] = [{ stage: declaration, followed: 0 }];
    const depths = new Map([[declaration, 0]]);
    // Steps of the path up to this depth are in or before a cycle that has been reported.
    let reported = -1;
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const next = step.stage.needs[step.followed++]?.on;
      const depth = next && depths.get(next);
      if (!next) {
        depths.delete(step.stage);
        path.pop();
        reported = Math.min(reported, path.length - 1);
      } else if (!visited.has(next)) {
        visited.add(next);
        depths.set(next, path.push({ stage: next, followed: 0 }) - 1);
      } else if (depth !== undefined && depth > reported) {
        reportCycle(path.slice(depth), report);
        reported = path.length - 1;
      }
    }
  }
}

function reportCycle(steps: Step[], report: Report): void {
  const needs = steps.flatMap(({ stage, followed }): Need[] => stage.needs.slice(followed - 1, followed));
  const at = needs.find((need) => need.at)?.at;
  const name = (stage: Declaration | undefined): string => quote(stage?.id?.text ?? '');
  const links = needs.map(
    ({ on, at: written }) => `needs ${name(on)}${written ? '' : ' (the stage above it)'}`,
  );
  if (links.length > LONGEST_SPELLING) {
    const skipped = links.length - LONGEST_SPELLING;
    links.splice(LONGEST_SPELLING - 1, skipped, `leads through ${skipped} more to one`);
  }
  const chain = `${name(steps[0]?.stage)} ${links.join(', which ')}`;
  const message =
    steps.length === 1
      ? `${name(steps[0]?.stage)} needs itself, so it can never start. Remove it from its own "needs".`
      : `These stages wait for each other in a cycle: ${chain}. Remove one of those needs; "needs: []" waits for nothing.`;
  if (at) report.add('cycle', at, message);
}
