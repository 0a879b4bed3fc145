import type { Draft, StageDraft } from '../emit/draft';
import { doneBy } from '../kinds';
import type { Report } from '../reporting/report';
import { analyseCommand } from '../shell/analyse';
import { commandsOf, type WrittenCommand } from '../shell/commands';
import { validKey } from '../yaml/tree';

/** Warns of a stage's own `retry` where another attempt would end the same way. */
export function futileRetry(draft: Draft): void {
  const { report } = draft;
  if (report.failed) return;
  const works = new Map(
    commandsOf(draft).flatMap((each) => (each.role === 'work' ? [[each.stage, each]] : [])),
  );
  for (const stage of draft.stages) {
    const key = validKey(stage.node, 'retry');
    const reason = key && stage.stage.retry.attempts > 1 && reasonFor(stage, works.get(stage), report);
    if (reason) report.add('futile-retry', key, `"retry" cannot help here: ${reason}`);
  }
}

function reasonFor(
  { stage, criteria }: StageDraft,
  work: WrittenCommand | undefined,
  { source }: Report,
): string | undefined {
  const retried = criteria.filter(({ criterion }) => criterion.onFail !== 'stop' && !criterion.advisory);
  if (!stage.work) {
    const mayChange = retried.some(
      ({ criterion: { evidence } }) =>
        evidence.kind !== 'expect' || /\b(?:attempt|feedback)\b/.test(evidence.expression.cel),
    );
    return mayChange
      ? undefined
      : 'the stage has no work, and its gate would judge the same values again. Put the work and the gate in one stage or group, and retry that.';
  }
  if (retried.length > 0) return undefined;
  if (doneBy(stage) === 'person') return 'no gate can turn the answer down. Add one, or remove "retry".';
  const mayFailOtherwise =
    stage.timeoutMs !== null || stage.protect.length > 0 || Object.keys(stage.outputs).length > 0;
  const facts = work && !mayFailOtherwise ? analyseCommand(work, source) : undefined;
  return facts?.success?.hides
    ? 'the script hides its own failure, so no attempt fails. Let it exit with that failure, or remove "retry".'
    : undefined;
}
