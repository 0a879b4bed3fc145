import { topologicalOrder } from '../emit/declare';
import type { Declaration, Draft, StageDraft, StageList } from '../emit/draft';
import { deciderOf } from '../kinds';
import type { Stage } from '../plan';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { withNested } from '../stage-walk';
import { addEntry } from '../yaml/edit';
import { entry, scalar } from '../yaml/tree';

/** How many of the nearest approvals are followed, which keeps the rule linear. */
const FOLLOWED = 8;

/** Warns of an effect after an approval that can be skipped or passed over, since later stages still run. */
export function skippableApproval({ stages, lists: [top], report }: Draft): void {
  const drafts = new Map(stages.map((draft) => [draft.declaration, draft]));

  /** Given the skippable approvals before a list, warns of its effects, and returns those left after it. */
  function follow({ members }: StageList, before: Approval[]): Approval[] {
    const behind = new Map<Declaration, Approval[]>();
    const last = new Set(members);
    for (const declaration of topologicalOrder(members)) {
      const draft = drafts.get(declaration);
      if (!draft) continue;
      const { needs, inside } = declaration;
      for (const { on } of needs) last.delete(on);
      const earlier =
        needs.length > 0 ? [...new Set(needs.flatMap(({ on }) => behind.get(on) ?? []))] : before;
      const open = earlier.filter((approval) => !isTiedTo(draft, approval));
      warn(draft, open[0], report);

      const { id, onFail, gate } = draft.stage;
      const within = inside ? follow(inside, open).filter((approval) => !open.includes(approval)) : [];
      const approves = withNested(draft.stage).some(hasApproval);
      const skippable = approves && (conditionOf(draft) !== undefined || onFail === 'continue');
      // An approval that cannot be skipped guards all that follows it.
      const guards = !skippable && (hasApproval({ gate }) || (approves && within.length === 0));
      const own = skippable ? [{ id, onFail, condition: conditionOf(draft), nested: false }] : [];
      const nested = within.map((approval) => ({ ...approval, id: `${id}/${approval.id}`, nested: true }));
      behind.set(declaration, guards ? [] : [...own, ...nested, ...earlier].slice(0, FOLLOWED));
    }
    return [...new Set([...last].flatMap((stage) => behind.get(stage) ?? []))];
  }

  if (top) follow(top, []);
}

interface Approval extends Pick<Stage, 'id' | 'onFail'> {
  condition: string | undefined;
  /** The approval is inside an earlier group, so an expression cannot read its status. */
  nested: boolean;
}

function warn(
  { node, stage, declaration }: StageDraft,
  approval: Approval | undefined,
  report: Report,
): void {
  if (!approval || declaration.inside || withNested(stage).every(({ effect }) => effect === 'none')) return;
  const { id, onFail, nested } = approval;
  const at = scalar(node, 'effect') ?? scalar(node, 'uses');
  const line = `if: stages.${id}.status == "passed"`;
  const advice = nested
    ? 'give its status as an output of the group, and test that in "if".'
    : `add: ${line}`;
  const message = `This effect also happens when the approval in ${quote(id)} is ${onFail === 'continue' ? 'rejected' : 'skipped'}. To prevent that, ${advice}`;
  const key = (entry(node, 'effect') ?? entry(node, 'uses'))?.key;
  const edit =
    key && !nested && !node.entries.has('if') ? addEntry(report.source, node, key, [line]) : undefined;
  if (at)
    report.add(
      'skippable-approval',
      at,
      message,
      edit && { title: `Run it only if ${quote(id)} passed`, edits: [edit] },
    );
}

function hasApproval({ gate }: Pick<Stage, 'gate'>): boolean {
  return gate.some(({ evidence }) => deciderOf(evidence.kind) === 'person');
}

function conditionOf({ stage, listed }: StageDraft): string | undefined {
  return (listed.if ?? stage.if)?.cel;
}

/** Whether the stage's condition looks at how the approval ended, or skips it along with the approval. */
function isTiedTo(draft: StageDraft, approval: Approval): boolean {
  const condition = conditionOf(draft);
  if (condition === undefined) return false;
  const [named = ''] = approval.id.split('/');
  if ((approval.nested || condition.includes('status')) && condition.split(/[^\w-]+/).includes(named))
    return true;
  return approval.onFail === 'stop' && condition === approval.condition;
}
