import type { Draft } from '../emit/draft';
import { deciderOf, evidenceDecidedBy } from '../kinds';
import type { Criterion } from '../plan';
import type { Report } from '../reporting/report';
import { quote, quoteAll } from '../reporting/wording';
import { child, isIncomplete, type Mapping, type Node, validKey } from '../yaml/tree';

/** A criterion's options that its evidence, its stage or another option leaves without meaning. */
export function criterionOptions({ stages, report }: Draft): void {
  for (const { node: holder, stage, criteria } of stages) {
    for (const { node, criterion } of criteria) {
      if (isIncomplete(node) || !node.entries.has(criterion.evidence.kind)) continue;
      checkOptions(node, criterion, stage.work !== null || isIncomplete(holder), report);
    }
  }
}

function checkOptions(node: Mapping, criterion: Criterion, hasWork: boolean, report: Report): void {
  const refuse = (
    code: 'no-effect' | 'conflicting-keys',
    holder: Node | undefined,
    name: string,
    reason: string,
  ): void => {
    const key = validKey(holder, name);
    const verb = code === 'no-effect' ? 'has no effect here' : 'cannot stand here';
    if (key) report.add(code, key, `${quote(name)} ${verb}: ${reason}`);
  };
  const { evidence, advisory, failsFirst, onFail, retry, recheck } = criterion;
  const decider = deciderOf(evidence.kind);
  if (recheck && decider === 'expression')
    refuse('no-effect', node, 'recheck', 'an expression reads no file, so it stays true. Remove it.');
  else if (recheck && decider === 'person')
    refuse(
      'no-effect',
      node,
      'recheck',
      'a person is not asked again. Remove it, and put the approval after the last stage that changes files.',
    );
  else if (recheck && advisory)
    refuse(
      'conflicting-keys',
      node,
      'recheck',
      'a failed recheck fails the run, and an advisory criterion never does. Remove one.',
    );
  else if (recheck === 'clean' && decider === 'agent')
    refuse(
      'conflicting-keys',
      node,
      'recheck',
      '"clean" is for a command. To ask the judge again, write "recheck: true".',
    );
  if (decider !== 'command') {
    const reason = `it is for a ${quoteAll(evidenceDecidedBy('command'), 'or')} check`;
    refuse('no-effect', node, 'retry', `${reason} that needs time. To redo the work, put it on the stage.`);
    if (failsFirst) refuse('no-effect', node, 'fails-first', `${reason}. Remove it.`);
  } else {
    for (const name of retry.attempts === 1 ? ['delay', 'backoff'] : [])
      refuse(
        'no-effect',
        child(node, 'retry'),
        name,
        'the check is tried once. Set "attempts" to 2 or more.',
      );
    if (retry.attempts > 1 && retry.delayMs === 0)
      refuse('no-effect', child(node, 'retry'), 'backoff', 'there is no delay to multiply. Set "delay".');
    if (failsFirst && !hasWork) {
      const reason =
        'the stage has no work that could turn a failure into a pass. Move the criterion to the stage that has.';
      refuse('no-effect', node, 'fails-first', reason);
    }
  }
  if (!advisory) return;
  const stoppingOption = onFail === 'stop' ? 'on-fail' : failsFirst && 'fails-first';
  const stopper = decider === 'person' ? evidence.kind : stoppingOption;
  if (stopper) {
    const reason = `an advisory criterion never holds a stage back, and ${quote(stopper)} does. Remove one.`;
    refuse('conflicting-keys', node, 'advisory', reason);
  }
}
