// The rows inside a run: its requests, stages, criteria, attempts and checkpoints.
import * as vscode from 'vscode';
import { groupBy } from '../../compiler/group-by';
import { complaintIn } from '../../runtime/errors/check-output';
import type { Caution, CheckpointView, Request, Sign, WholeRun } from '../../server/protocol';
import { decisionsOn } from '../requests';
import { formatTime } from '../text';
import { each, iconOf, type Pages, Row, type RowSpec, reopened } from './row';

type Stage = WholeRun['stages'][number];
type Attempt = WholeRun['attempts'][number];
type Criterion = Stage['criteria'][number];

const isUrgent = ({ status, sign }: Stage): boolean =>
  sign === 'failed' || ['failed', 'waiting', 'interrupted'].includes(status);
const needsLook = (stage: Stage): boolean =>
  isUrgent(stage) ||
  stage.qualified ||
  stage.status === 'running' ||
  stage.criteria.some(({ sign }) => sign === 'advisory');
const phrase = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');

export class RunRows {
  private readonly stages: Map<string | null, Stage[]>;
  private readonly attempts: Map<string, Attempt[]>;

  constructor(
    private readonly id: string,
    private readonly whole: WholeRun,
    private readonly pages: Pages,
  ) {
    this.stages = groupBy(whole.stages, ({ parent }) => parent);
    this.attempts = groupBy(whole.attempts, ({ stage }) => stage);
  }

  rows(): Row[] {
    const { id, whole, pages } = this;
    return [
      ...pages.rows(`${id}\nrequests`, whole.waiting, (request) => this.request(request)),
      ...this.stagesIn(null),
      ...this.list(`${id}\ncheckpoints`, 'Checkpoints', 'history', whole.checkpoints, (one) =>
        this.checkpoint(one),
      ),
    ];
  }

  /** A row that holds the items, newest first. */
  private list<Item>(
    id: string,
    label: string,
    icon: string,
    items: Item[],
    row: (item: Item, index: number) => Row,
  ): Row[] {
    if (items.length === 0) return [];
    const children = (): Row[] =>
      this.pages.rows(id, [...items.entries()].reverse(), ([index, item]) => row(item, index));
    return [
      new Row({
        id,
        kind: 'other',
        label,
        description: String(items.length),
        icon: new vscode.ThemeIcon(icon),
        children,
      }),
    ];
  }

  private request({ id, stage, message }: Request): Row {
    const actions = decisionsOn(id, this.whole.actions);
    // A click may show or ask, but never decides.
    const first = actions.find(({ command }) => command !== 'pawl.approve' && command !== 'pawl.reject');
    return new Row({
      id: `${this.id}\nrequest ${id}`,
      kind: 'request',
      label: message,
      urgent: true,
      description: stage,
      icon: new vscode.ThemeIcon('comment-discussion', new vscode.ThemeColor('list.warningForeground')),
      targets: Object.fromEntries(actions.map(({ command, target }) => [command, target])),
      click: first && [first.command, first.target],
    });
  }

  private stagesIn(parent: string | null): Row[] {
    const stages = this.stages.get(parent) ?? [];
    return this.pages.rows(`${this.id}\nin ${parent ?? ''}`, stages, (stage) => this.stage(stage), needsLook);
  }

  private stage(stage: Stage): Row {
    const { run, actions } = this.whole;
    const id = `${this.id}\nstage ${stage.id}`;
    const target = { run, stage: stage.id };
    const decisions = actions.filter((action) => action.target.stage === stage.id);
    const attempts = this.attempts.get(stage.id) ?? [];
    // A single attempt is not listed, since the stage's own row says the same.
    const history = attempts.length > 1 || attempts[0]?.undone ? attempts : [];
    const source: RowSpec['click'] = stage.location ? ['pawl.reveal', stage.location] : undefined;
    const logs: RowSpec['click'] = stage.commands.includes('pawl.logs') ? ['pawl.logs', target] : undefined;
    const children = (): Row[] => [
      ...lineRows(
        id,
        stage.cautions.filter(({ criterion }) => criterion === null).map(cautionLine),
        'qualified',
        source,
      ),
      ...this.stagesIn(stage.id),
      ...this.pages.rows(
        `${id}\ncriteria`,
        stage.criteria,
        (one) => criterion(id, one, (one.output && logs) || source),
        ({ verdict }) => verdict === 'failed',
      ),
      ...this.list(`${id}\nattempts`, 'Attempts', 'list-ordered', history, (one, index) =>
        attempt(`${id}\nattempt ${index}`, one, stage, logs),
      ),
    ];
    return new Row({
      ...reopened(id, needsLook(stage)),
      urgent: isUrgent(stage),
      kind: decisions.length > 0 ? 'request' : 'stage',
      label: stage.id.slice(stage.parent?.length ?? 0).replace(/^\//, ''),
      description: stage.label,
      notes: [
        stage.name,
        stage.reason,
        stage.limit?.message ?? null,
        stage.spent,
        ...stage.cautions.map(({ message }) => message),
        ...Object.entries(stage.outputs).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
      ],
      icon: iconOf(stage.sign),
      targets: {
        ...each(stage.commands, target),
        ...Object.fromEntries(decisions.map((one) => [one.command, one.target])),
      },
      click: source,
      children:
        this.stages.has(stage.id) || stage.criteria.length + stage.cautions.length + history.length > 0
          ? children
          : undefined,
    });
  }

  private checkpoint({ id, kind, label, time, undone, commands }: CheckpointView): Row {
    const target = { run: this.whole.run, checkpoint: id };
    return new Row({
      id: `${this.id}\ncheckpoint ${id}`,
      kind: 'checkpoint',
      label,
      description: phrase(id, undone && kind !== 'rescue' && 'undone', formatTime(time)),
      icon: new vscode.ThemeIcon(kind === 'rescue' ? 'archive' : 'git-commit'),
      targets: each(commands, target),
      click: commands.includes('pawl.diff') ? ['pawl.diff', target] : undefined,
    });
  }
}

function criterion(parent: string, one: Criterion, click: RowSpec['click']): Row {
  const { text, label, sign, message, output } = one;
  const id = `${parent}\ncriterion ${one.id}`;
  const cautions = (one.cautions ?? []).filter(({ criterion }) => criterion !== null);
  const isUnmet = sign === 'failed' || sign === 'error';
  const why = isUnmet
    ? [complaintIn(output, one.tests.length > 0)?.text, message].flatMap((line) => line || [])
    : [];
  const lines = [...why, ...cautions.map(cautionLine)];
  return new Row({
    ...reopened(id, lines.length > 0),
    kind: 'other',
    label: text || one.id,
    description: phrase(
      label.replace(/^./, (first) => first.toLowerCase()),
      message,
    ),
    notes: [...cautions.map((caution) => caution.message), output],
    icon: iconOf(sign),
    click,
    children:
      lines.length > 0 ? () => lineRows(id, lines, isUnmet ? undefined : 'qualified', click) : undefined,
    urgent: isUnmet,
  });
}

function cautionLine({ kind, message }: Caution): string {
  return `${kind}: ${message}`;
}

/** A caution or a reason has a row of its own, since a long sentence leaves no room beside it. */
function lineRows(parent: string, lines: string[], sign: Sign | undefined, click: RowSpec['click']): Row[] {
  const icon = sign && iconOf(sign);
  return lines.map(
    (label, index) => new Row({ id: `${parent}\nline ${index}`, kind: 'other', label, icon, click }),
  );
}

function attempt(id: string, one: Attempt, { criteria }: Stage, click: RowSpec['click']): Row {
  const { number, status, reason, undone, started, verdicts } = one;
  const children = (): Row[] =>
    verdicts.map(({ id: own, verdict, message, by }) => {
      const { text, advisory } = criteria.find((written) => written.id === own) ?? {};
      return new Row({
        id: `${id}\ncriterion ${own}`,
        kind: 'other',
        label: text || `Criterion ${own}`,
        description: phrase(verdict, by && `by ${by}`, advisory && 'advisory', message),
        icon: iconOf(advisory && verdict !== 'passed' ? 'advisory' : verdict),
        click,
      });
    });
  return new Row({
    id,
    kind: 'other',
    label: `Attempt ${number}${one.reopened ? ', taken up again' : ''}`,
    description: phrase(undone && 'undone', status, reason),
    notes: [formatTime(started)],
    icon: iconOf(status),
    click,
    children: verdicts.length > 0 ? children : undefined,
  });
}
