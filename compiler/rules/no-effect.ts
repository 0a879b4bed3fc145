import type { Draft, StageDraft } from '../emit/draft';
import { filesOf } from '../emit/policy';
import { isPrompt } from '../emit/work';
import { deciderOf, doneBy, isProcess, kindOf, startsProcess } from '../kinds';
import type { Command } from '../plan';
import { quote } from '../reporting/wording';
import { withNested, workAndEvidence } from '../stage-walk';
import { child, entries, isIncomplete, items, type Node, validKey } from '../yaml/tree';

/** Keys that the schema allows, but that would be ignored where they stand. */
export function noEffect({ node, stages, policy, used, report }: Draft): void {
  const refuse = (holder: Node | undefined, names: string[], reason: string): void => {
    for (const key of names.flatMap((name) => validKey(holder, name) ?? [])) {
      report.add('no-effect', key, `${quote(key.text)} has no effect here: ${reason}`);
    }
  };
  const defaultsSound =
    isSound(child(child(node, 'defaults'), 'retry')) && child(node, 'defaults')?.kind !== 'broken';
  const checkpoint = child(node, 'checkpoint');
  // A used file may keep messages for when it is run alone, even if its caller does not commit.
  if (policy.files !== 'commit' && filesOf(node) !== 'commit' && isSound(checkpoint)) {
    const reason = `nothing is committed. Set "checkpoint.files" to "commit"${used ? ' in the pipeline that is run' : ''}, or remove it.`;
    for (const holder of [node, ...stages.map((stage) => stage.node)])
      refuse(child(holder, 'checkpoint'), ['message'], reason);
  }
  for (const draft of stages) {
    const { node: holder, stage, criteria } = draft;
    const refuseOwn = (names: string[], reason: string): void => refuse(holder, names, reason);
    const retry = child(holder, 'retry');
    if (isSound(retry) && defaultsSound && stage.effect !== 'once') {
      if (stage.retry.attempts === 1)
        refuse(
          retry,
          ['delay', 'backoff', 'files'],
          'the stage has one attempt. Set "attempts" to 2 or more.',
        );
      else if (stage.retry.delayMs === 0)
        refuse(retry, ['backoff'], 'there is no delay to multiply. Set "delay".');
    }
    for (const { node: inner, criterion } of criteria) {
      const { kind } = criterion.evidence;
      if (startsProcess(kind) || !inner.entries.has(kind) || !isSound(inner)) continue;
      refuse(inner, ['timeout'], 'it limits a command, and this criterion runs none. Remove it.');
    }
    if (used || draft.declaration.list.owner || draft.listed !== stage || stage.work?.kind === 'group')
      refuseOwn(
        ['ticks'],
        'only a top-level stage of the pipeline that is run ticks boxes, and no group or loop. Move it to a later stage, or remove it.',
      );
    else if (stage.workspace === 'read')
      refuseOwn(['ticks'], 'a stage with "workspace: read" changes no file. Remove one of the two.');
    const complete = !isIncomplete(holder);
    if (complete && !holder.entries.has('for-each'))
      refuseOwn(
        ['parallel'],
        'it limits the instances of "for-each", and there is none. For stages side by side, use "needs".',
      );
    if (complete && !holder.entries.has('uses'))
      refuseOwn(
        ['with'],
        'it gives inputs to the file in "uses", and there is none. For variables, use "env".',
      );
    if (complete && !isPrompt(holder))
      refuseOwn(
        ['agent', 'model'],
        'it is for the stage\'s own "prompt", and there is none. Add one, or remove it.',
      );
    if (stage.work?.kind === 'group') {
      refuseOwn(
        ['effect', 'probe', 'idempotency-key'],
        'a group runs nothing itself. Move it to the stage that has the effect.',
      );
      // After an error, what the group's stages run is unknown.
      if (report.failed || draft.declaration.used?.report.failed) continue;
    }
    if (!isUnderstood(draft)) continue;
    const commands = commandsOf(draft);
    const nested = withNested(stage);
    const allCriteria = nested.flatMap(({ gate }) => gate);
    if (!allCriteria.some(({ ref }) => ref && 'names' in ref))
      refuseOwn(['requirements'], 'no criterion of the stage has a "ref". Add one, or remove it.');
    const prompts = nested.some((inner) => doneBy(inner) === 'agent');
    const judges = allCriteria.some(({ evidence }) => deciderOf(evidence.kind) === 'agent');
    if (commands.length === 0 && !prompts && !judges)
      refuseOwn(
        ['env', 'cwd', 'shell', 'timeout', 'secrets', 'idempotency-key', 'runs-on', 'container'],
        'the stage runs no command. Remove it.',
      );
    else if (commands.length === 0) {
      refuseOwn(['shell'], 'an agent is started with no shell, and the stage has no script. Remove it.');
      // `container` beside a prompt is reported by `agent-in-container`.
      if (!prompts)
        refuseOwn(['container'], 'a judge runs on this machine, and the stage runs no command. Remove it.');
    } else if (!commands.some((command) => 'script' in command))
      refuseOwn(['shell'], 'a list runs with no shell. Remove it, or write a script.');
    if (!stage.work)
      refuseOwn(
        ['outputs'],
        'the stage has no work to give them. Add "run", "prompt" or "ask", or remove it.',
      );
    if (nested.map(kindOf).some(isProcess)) continue;
    refuseOwn(
      ['protect'],
      'it guards files against the stage\'s own "run" or "prompt", and there is none. Remove it.',
    );
    refuseOwn(['effect'], 'it describes the stage\'s own "run" or "prompt", and there is none. Remove it.');
  }
}

function commandsOf({ stage }: StageDraft): Command[] {
  return withNested(stage).flatMap((inner) => [
    ...workAndEvidence(inner).flatMap((part) => ('command' in part ? [part.command] : [])),
    ...(inner.probe ? [inner.probe] : []),
  ]);
}

/** Whether it is certain what the stage runs. */
function isUnderstood({ node, stage, criteria }: StageDraft): boolean {
  const gate = child(node, 'gate');
  return (
    !isIncomplete(node) &&
    (stage.work !== null || gate !== undefined) &&
    [child(node, 'run'), child(node, 'probe'), gate, ...items(gate)].every(
      (part) => part?.kind !== 'broken',
    ) &&
    criteria.every(
      ({ node: inner, criterion }) => isSound(inner) && inner.entries.has(criterion.evidence.kind),
    )
  );
}

function isSound(node: Node | undefined): boolean {
  if (node?.kind !== 'mapping') return node?.kind !== 'broken';
  return !isIncomplete(node) && entries(node).every(({ value }) => value.kind !== 'broken');
}
