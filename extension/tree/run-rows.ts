// The rows inside a run: its requests, stages, criteria, attempts and checkpoints.
import * as vscode from 'vscode';
import { groupBy } from '../../compiler/group-by';
import { deciderOf } from '../../compiler/kinds';
import type { Caution, CheckpointView, CriterionSummary, Request, WholeRun } from '../../server/protocol';
import { decisionsOn } from '../requests';
import { formatTime } from '../text';
import { each, iconOf, type Pages, Row, type RowSpec } from './row';

type Stage = WholeRun['stages'][number];
type Attempt = WholeRun['attempts'][number];
type Verdict = Attempt['verdicts'][number] & Partial<CriterionSummary>;

const needsLook = ({ status, qualified }: Stage): boolean =>
  qualified || ['failed', 'waiting', 'running', 'interrupted'].includes(status);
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
      ...this.stagesIn(stage.id),
      ...this.pages.rows(
        `${id}\ncriteria`,
        stage.criteria,
        (one) =>
          criterion(
            id,
            one,
            (one.output && logs) || source,
            stage.cautions.filter(({ criterion }) => criterion === one.id),
          ),
        ({ verdict }) => verdict === 'failed',
      ),
      ...this.list(`${id}\nattempts`, 'Attempts', 'list-ordered', history, (one, index) =>
        attempt(`${id}\nattempt ${index}`, one, stage, logs),
      ),
    ];
    return new Row({
      id,
      kind: decisions.length > 0 ? 'request' : 'stage',
      label: stage.id.slice(stage.parent?.length ?? 0).replace(/^\//, ''),
      description: stage.label,
      notes: [
        stage.name,
        stage.reason,
        ...stage.cautions.map(({ message }) => message),
        ...Object.entries(stage.outputs).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
      ],
      icon: iconOf(stage.qualified ? 'qualified' : stage.status),
      targets: {
        ...each(stage.commands, target),
        ...Object.fromEntries(decisions.map((one) => [one.command, one.target])),
      },
      click: source,
      children:
        this.stages.has(stage.id) || stage.criteria.length + history.length > 0 ? children : undefined,
      open: needsLook(stage),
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

function criterion(parent: string, one: Verdict, click: RowSpec['click'], cautions: Caution[] = []): Row {
  const { id, text, verdict, message, by, evidence, advisory, output = null } = one;
  return new Row({
    id: `${parent}\ncriterion ${id}`,
    kind: 'other',
    label: text || id,
    description: phrase(
      verdict,
      ...cautions.map(({ kind }) => kind),
      evidence && deciderOf(evidence) === 'agent' && 'model-judged',
      by && `by ${by}`,
      advisory && 'advisory',
      message,
    ),
    notes: [...cautions.map((caution) => caution.message), output],
    icon: iconOf(cautions.length > 0 ? 'qualified' : verdict),
    click,
  });
}

function attempt(id: string, one: Attempt, { criteria }: Stage, click: RowSpec['click']): Row {
  const { number, reopened, status, reason, undone, started, verdicts } = one;
  const children = (): Row[] =>
    verdicts.map((verdict) => {
      const { text, evidence, advisory } = criteria.find((written) => written.id === verdict.id) ?? {};
      return criterion(id, { text, evidence, advisory, ...verdict }, click);
    });
  return new Row({
    id,
    kind: 'other',
    label: `Attempt ${number}${reopened ? ', taken up again' : ''}`,
    description: phrase(undone && 'undone', status, reason),
    notes: [formatTime(started)],
    icon: iconOf(status),
    click,
    children: verdicts.length > 0 ? children : undefined,
  });
}
