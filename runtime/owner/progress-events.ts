// Journal events are a stored format, and what observers hear is an interface. This keeps them apart.
import type { ActOf, RecheckStep } from '../core/actions';
import { cautionsOfStage, isPassedOrAsking } from '../core/cautions';
import type { Finding } from '../core/event-fields';
import type { Event, EventOf } from '../core/events';
import { hasLimitedJudge } from '../core/limits';
import { restsOn } from '../core/render/guard-messages';
import { gateOf } from '../core/requirements';
import type { StageState } from '../core/stage-state';
import { type State, stageAt } from '../core/state';
import type { RunEvent } from '../progress';
import { summarizeCriterion, summarizeStage } from '../reading/summarize';
import type { Caution } from '../summary';

/** What observers hear of an event that has just been applied. */
export function announce(state: State, event: Event): RunEvent[] {
  if (event.type === 'recheck-limited') return aboutRecheckLimit(state, event);
  if (!('stage' in event) || event.stage === null) return [];
  const node = stageAt(state.progress, event.stage);
  switch (event.type) {
    case 'attempt-started':
      return [{ type: 'attempt-started', stage: summarizeStage(state, node, 'running') }];
    case 'requirements-read':
      return [
        { type: event.type, stage: summarizeStage(state, node, 'running'), file: event.requirements.file },
      ];
    case 'instances-listed':
    case 'round-added': {
      const count = node.attempt?.inside?.list.members.size ?? 0;
      return [{ type: 'instances-listed', stage: node.path, count }];
    }
    case 'attempt-failed': {
      const retryInMs = event.next === 'retry' ? event.delayMs : null;
      return [{ type: 'attempt-failed', stage: summarizeStage(state, node, 'running'), retryInMs }];
    }
    case 'limit-reached':
      return aboutLimit(state, node, event);
    case 'worker-awaited':
    case 'worker-assigned':
      return [{ type: 'worker-changed', stage: summarizeStage(state, node, 'running') }];
    case 'message-told':
      return [
        {
          type: 'notice',
          level: 'info',
          message: `${event.by} told the agent of ${node.path}: ${event.message}`,
        },
      ];
    case 'stage-finished':
      return [{ type: 'stage-finished', stage: summarizeStage(state, node, 'running') }];
    case 'checkpoint-taken':
      return [
        { type: 'checkpoint', stage: node.path, id: state.checkpoints.at(-1)?.id ?? '', name: event.name },
      ];
    case 'usage-reported':
      return [{ type: 'usage', stage: node.path, usage: event.usage, total: { ...state.usage } }];
    case 'request-opened':
      return node.attempt?.request ? [{ type: 'request-opened', request: node.attempt.request.shown }] : [];
    case 'verdict-given':
      return aboutCriterion('verdict', node, event.criterion);
    case 'failed-first':
      return event.criteria.flatMap((id) => aboutCriterion('verdict', node, id));
    case 'request-decided': {
      const criterion = state.decided.get(event.request)?.criterion;
      const { ruling, comparison } = node.attempt?.guard ?? {};
      if (criterion !== undefined || ruling?.verdict !== 'passed' || !comparison)
        return aboutCriterion('verdict', node, criterion);
      const message = `Stage ${node.path}: ${restsOn(comparison)}. That was accepted by ${event.by}.`;
      return [{ type: 'notice', level: 'warning', message }];
    }
    default:
      return [];
  }
}

/** The cautions of the event's stage, once no check of its gate can take them away. */
export function settledCautions({ progress }: State, event: Event): Caution[] {
  // A recheck is about the passes of other stages.
  if (event.type === 'recheck-finished')
    return [...progress.byPath.values()].flatMap((each) =>
      each.status === 'passed' ? cautionsOfStage(progress, each) : [],
    );
  const node = 'stage' in event ? progress.byPath.get(event.stage ?? '') : undefined;
  return node && isPassedOrAsking(node) ? cautionsOfStage(progress, node) : [];
}

function aboutLimit(state: State, node: StageState, { message }: EventOf<'limit-reached'>): RunEvent[] {
  const stage = summarizeStage(state, node, 'running');
  if (stage.limit) return [{ type: 'limit-awaited', stage }];
  const { attempt } = node;
  const next = attempt?.work
    ? !hasLimitedJudge(node) && 'Its fallback'
    : stage.fallback && `The agent ${stage.fallback}`;
  return next
    ? [{ type: 'notice', level: 'info', message: `${next} takes over in ${node.path}.\n${message}` }]
    : [];
}

function aboutRecheckLimit(state: State, { log, message }: EventOf<'recheck-limited'>): RunEvent[] {
  const stage = summarizeStage(state, stageAt(state.progress, log), 'running');
  return [stage.limit ? { type: 'limit-awaited', stage } : { type: 'notice', level: 'info', message }];
}

/** What observers hear of the attempts that a resume takes up. */
export function announceResumed(state: State): RunEvent[] {
  return [...state.progress.running]
    .filter(({ attempt }) => attempt && !attempt.ending && !attempt.request)
    .map((node) => summarizeStage(state, node, 'running'))
    .flatMap((stage): RunEvent[] => [
      { type: 'attempt-started', stage },
      ...(stage.limit ? [{ type: 'limit-awaited', stage } as const] : []),
    ]);
}

export function aboutCriterion(type: 'verdict' | 'check-started', node: StageState, id?: string): RunEvent[] {
  const criterion = gateOf(node).find((candidate) => candidate.id === id);
  return criterion ? [{ type, stage: node.path, criterion: summarizeCriterion(node, criterion) }] : [];
}

/** What observers hear of a step of a recheck: its start, or with `findings` its verdicts. */
export function aboutRecheck(
  { progress }: State,
  { stage: before, clean }: Pick<ActOf<'recheck'>, 'stage' | 'clean'>,
  { act, criteria }: RecheckStep,
  findings?: Finding[],
): RunEvent[] {
  return criteria.slice(0, findings?.length ?? 1).flatMap(({ stage, id }, at): RunEvent[] => {
    const node = stageAt(progress, stage);
    const written = gateOf(node).find((candidate) => candidate.id === id);
    if (!written) return [];
    const finding = findings?.[at];
    const criterion = summarizeCriterion(
      node,
      written,
      finding ? { ...finding, clean, stage: act.stage } : null,
    );
    return [
      finding
        ? { type: 'rechecked', stage, criterion }
        : { type: 'recheck-started', stage, criterion, before, clean },
    ];
  });
}
