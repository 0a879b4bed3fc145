// Two rules on stages that do not wait for each other: `takes-turns` and `ungated-merge`.
import { finishedBefore, topologicalOrder } from '../emit/declare';
import type { Declaration, Draft, StageDraft, StageList } from '../emit/draft';
import type { Span } from '../files/source';
import { holdsStages, isProcess, kindOf } from '../kinds';
import type { Stage } from '../plan';
import { quote } from '../reporting/wording';
import { innerStages, withNested } from '../stage-walk';
import { entry, scalar } from '../yaml/tree';

const ROOM = 'Set "workspace" to "read" where no files change, or else to "isolated".';
const UNCHECKED =
  'each gate judges only its own files, and no gate checks them once merged. Add a stage with a gate after them.';

export function takesTurns({ stages, lists, policy, report }: Draft): void {
  // Without file checkpoints, stages do not take turns.
  if (policy.files === 'none' || report.failed) return;
  const writers = stages.filter(({ stage }) => writes(stage));
  for (const { at } of parallelInstances(writers))
    report.add(
      'takes-turns',
      at,
      `These instances will take turns, since each needs the workspace to itself. ${ROOM}`,
    );
  // Stages with conditions are often alternatives.
  for (const { at, names } of unordered(
    lists,
    writers.filter(({ listed }) => !listed.if),
  ))
    report.add(
      'takes-turns',
      at,
      `${names} do not wait for each other, but will take turns, since each needs the workspace to itself. ${ROOM}`,
    );
}

export function ungatedMerge({ stages, lists, used, report }: Draft): void {
  // A used file is exempt, since the gate may be in its caller.
  if (used || report.failed || !stages.some(({ stage }) => stage.workspace === 'isolated')) return;
  const checked = gatedAfter(stages, lists);
  const open = stages.filter(({ stage, declaration }) => isolates(stage) && !checked.has(declaration));
  for (const { at } of parallelInstances(open))
    report.add('ungated-merge', at, `These instances work side by side, so ${UNCHECKED}`);
  for (const { at, names } of unordered(lists, open))
    report.add('ungated-merge', at, `${names} work side by side, so ${UNCHECKED}`);
}

/** Whether the stage runs commands, and all of them need the workspace to themselves. */
function writes(stage: Stage): boolean {
  const parts = withNested(stage);
  const runs = ({ work, gate }: Stage): boolean =>
    (work !== null && isProcess(work.kind)) || gate.some(({ evidence }) => evidence.kind === 'run');
  return parts.some(runs) && parts.every(({ workspace }) => workspace === 'write');
}

function isolates(stage: Stage): boolean {
  if (stage.workspace === 'isolated') return true;
  return holdsStages(kindOf(stage)) && stage.gate.length === 0 && innerStages(stage).every(isolates);
}

function parallelInstances(stages: StageDraft[]): { at: Span }[] {
  return stages.flatMap(({ node, listed: { work } }) => {
    const at = entry(node, 'parallel')?.key;
    return at && work?.kind === 'for-each' && work.parallel > 1 ? [{ at }] : [];
  });
}

/** In each list, the first two of these stages of which neither waits for the other. */
function unordered(lists: StageList[], stages: StageDraft[]): { at: Span; names: string }[] {
  const chosen = new Set(stages.map(({ declaration }) => declaration));
  return lists.flatMap(({ members }) => {
    if (!members.some(({ node }) => node.entries.has('needs'))) return [];
    const ordered = topologicalOrder(members).filter((stage) => chosen.has(stage));
    const finished = finishedBefore(members, new Set(ordered));
    // If each stage waits for the one before it in topological order, all are ordered.
    const index = ordered.findIndex((stage, at) => at > 0 && !finished(ordered[at - 1] ?? stage, stage));
    if (index < 0) return [];
    const pair = members.filter((stage) => stage === ordered[index - 1] || stage === ordered[index]);
    const at = scalar(pair[1]?.node, 'id');
    return at ? [{ at, names: pair.map(({ id }) => quote(id?.text ?? '')).join(' and ') }] : [];
  });
}

/** The stages whose merged work a later gate sees: that of a stage that waits for them, or of a group around them. */
function gatedAfter(stages: StageDraft[], lists: StageList[]): Set<Declaration> {
  const drafts = new Map(stages.map((draft) => [draft.declaration, draft.stage]));
  const checked = new Set<Declaration>();
  // Outer lists come first, so a group is settled before its stages.
  for (const { owner, members } of lists) {
    const around = owner && (checked.has(owner) || drafts.get(owner)?.gate.length);
    for (const declaration of topologicalOrder(members).reverse()) {
      if (around) checked.add(declaration);
      const stage = drafts.get(declaration);
      if (checked.has(declaration) || (stage && withNested(stage).some(({ gate }) => gate.length > 0)))
        for (const { on } of declaration.needs) checked.add(on);
    }
  }
  return checked;
}
