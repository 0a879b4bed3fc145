import type { Declaration, Draft, StageDraft } from '../draft';
import { inOrder } from '../graph';
import type { Report } from '../report';
import { quote } from '../wording';
import { scalar } from '../yaml/tree';

/** How many of the nearest approvals are followed, which keeps the rule linear. */
const FOLLOWED = 8;

/** Stages still run after one that was skipped or passed over, so its approval does not guard them. */
export function skippableApproval({ stages }: Draft, report: Report): void {
  const drafts = new Map(stages.map((draft) => [draft.declaration, draft]));
  const behind = new Map<Declaration, StageDraft[]>();
  for (const declaration of inOrder([...drafts.keys()])) {
    const draft = drafts.get(declaration);
    if (!draft) continue;
    const earlier = [...new Set(declaration.needs.flatMap(({ on }) => behind.get(on) ?? []))];
    const { stage, node } = draft;
    const approves = stage.gate.some(({ evidence }) => evidence.kind === 'approve');
    const skippable = approves && (stage.if !== null || stage.onFail === 'continue');
    // An approval that nothing gets past guards all that follows it.
    const carried = approves && !skippable ? [] : earlier;
    behind.set(declaration, [...(skippable ? [draft] : []), ...carried].slice(0, FOLLOWED));

    const effect = stage.effect !== 'none' && scalar(node, 'effect');
    const approval = effect && earlier.find((candidate) => !isTiedTo(draft, candidate));
    if (!effect || !approval) continue;
    const { id, onFail } = approval.stage;
    report.add(
      'skippable-approval',
      effect,
      `This effect also happens when the approval in ${quote(id)} is ${onFail === 'continue' ? 'rejected' : 'skipped'}. To prevent that, add: if: stages.${id}.status == "passed"`,
    );
  }
}

/** Whether the stage's condition looks at how the approval ended, or skips it along with the approval. */
function isTiedTo({ stage }: StageDraft, { stage: approval }: StageDraft): boolean {
  const condition = stage.if?.cel;
  if (condition === undefined) return false;
  if (condition.includes('status') && condition.split(/[^\w-]+/).includes(approval.id)) return true;
  return approval.onFail === 'stop' && condition === approval.if?.cel;
}
