// The stage for each task, and the final gate.
import { posix } from 'node:path';
import { Document, isScalar, type Node, type Pair, type Scalar, type YAMLMap } from 'yaml';
import { groupBy } from '../group-by';
import type { Preset } from '../plan';
import { listed } from '../reporting/wording';
import type { Task } from '../specs/tasks';
import { branchKeys, unattendedComment } from './agent-work';
import type { Criteria } from './criteria';
import type { Placement } from './placement';
import { comment, ISOLATION_COMMENT, isolationOf, testsCriterion } from './project-tests';
import { globOf, literal, type Selection, type Spec, short } from './spec';

export interface ImportedStage {
  id: string;
  name: string;
  /** Lines of a comment above it. */
  comments: string[];
  optional: boolean;
  prompt: string | null;
  /** Whether the project's tests must pass. */
  tested: boolean;
  /** The sentence by which a judge checks that the task was done. */
  done: string | null;
  refs: string[];
  approval: string | null;
}

interface Sources extends Selection, Placement {
  spec: Spec;
  criteria: Criteria;
  failing: Set<Task>;
  /** The numbers that several tasks have. */
  repeated: Set<string | null>;
}

const LONGEST_TITLE = 100;

export function stagesOf(sources: Sources): ImportedStage[] {
  const { included, spec, criteria, judged, rest, failing } = sources;
  const uses = new Map<string, number>();
  const unplaced = groupBy(sources.unplaced, ({ task }) => task);

  const stages = included.map((task, index): ImportedStage => {
    const before = included[index - 1];
    const id = idOf(task, before, index);
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    const lost = unplaced.get(task)?.map(({ reference }) => reference);
    const comments = [...titlesAbove(task, before), ...(lost ? [`Not placed: ${lost.join(', ')}`] : [])];
    const place = placeOf(task, sources);
    return {
      id: use === 1 ? id : `${id}_${use}`,
      name: literal(short(task.title)),
      comments: comments.map((comment) => short(comment, LONGEST_TITLE)),
      optional: task.optional,
      prompt: task.checkpoint ? null : literal(promptOf(task, place, sources)),
      tested: spec.tests !== null && !failing.has(task),
      done: task.checkpoint ? null : literal(`The work shall complete ${place}.`),
      refs: criteria.refs(judged.get(task) ?? new Set()),
      approval: task.checkpoint ? literal(textOf(task)) : null,
    };
  });

  const tested = spec.tests !== null;
  const last = stages.at(-1);
  // A baseline would tolerate a test that an earlier task left failing.
  const endsTested = last?.tested && (!spec.tests?.skipsIn || last.prompt === null);
  if (rest.size === 0 && (!tested || endsTested)) return stages;
  const comments = rest.size > 0 ? ['The criteria that no stage above is certain to prove.'] : [];
  const blank = { optional: false, prompt: null, done: null, approval: null };
  return [
    ...stages,
    { ...blank, id: 'final', name: 'Final gate', comments, tested, refs: criteria.refs(rest) },
  ];
}

function idOf({ number, checkpoint }: Task, before: Task | undefined, index: number): string {
  const dashed = (text: string): string => text.replaceAll('.', '-');
  if (number === null && checkpoint)
    return before?.number ? `checkpoint-after-${dashed(before.number)}` : 'checkpoint';
  if (number?.startsWith('T')) return number;
  return `${checkpoint ? 'checkpoint' : 'task'}-${dashed(number ?? String(index + 1))}`;
}

/** The phase and the parent task that begin here. */
function titlesAbove({ sections: [phase], parent }: Task, before: Task | undefined): string[] {
  const newPhase =
    phase && phase !== before?.sections[0] && !/^(?:\w+ )?tasks?(?: list)?$/i.test(phase.title);
  const newParent = parent && parent !== before && parent !== before?.parent;
  return [...(newPhase ? [phase.title] : []), ...(newParent ? [headOf(parent)] : [])];
}

function placeOf({ number, line }: Task, { spec, repeated }: Sources): string {
  const task = number === null || repeated.has(number) ? `the task on line ${line}` : `task ${number}`;
  return `${task} of \`${posix.join(spec.folder, spec.tasks.name)}\``;
}

function promptOf(task: Task, place: string, { spec, children }: Sources): string {
  const reading = [...(spec.requirements ? [spec.requirements.name] : []), ...spec.reading];
  const hasChildren = (children.get(task)?.length ?? 0) > 0;
  return [
    `Do ${place}, and no other task.${hasChildren ? ' Leave its numbered sub-tasks.' : ''}\n`,
    reading.length > 0 ? `First read ${listed(reading, 'and')} in the same folder.\n` : '',
    task.parent ? `It is a part of: ${short(headOf(task.parent), LONGEST_TITLE)}\n` : '',
    `\n${textOf(task)}`,
  ].join('');
}

function headOf({ number, title }: Task): string {
  return number === null ? title : `${number}${/^\d+$/.test(number) ? '.' : ''} ${title}`;
}

function textOf(task: Task): string {
  const head = task.checkpoint ? task.title || 'Checkpoint' : headOf(task);
  return `${[head, task.details].join('\n').trimEnd()}\n`;
}

// Writes an imported pipeline as YAML. The library does all quoting, so a spec's text cannot become syntax.

export const OPTIONAL_INPUT = 'optional';

/** A task is judged again on the final files, where a later one may rightly have replaced its stub or passed its test. */
const LATER_TASKS = ', apart from what a later task has since had to change.';

const COMMENTS: Record<string, string> = {
  agents: `The reviewer starts afresh each time, and can change no file.\n${unattendedComment('reviewer')}`,
  defaults: 'A failed gate goes back to the coder as feedback, for up to three attempts in all.',
  isolation: ISOLATION_COMMENT,
  'x-tests': "The project's own tests, which the gates below name as *tests.",
};

export function writePipeline(spec: Spec, stages: ImportedStage[], agent: Preset): string {
  const document = new Document(undefined, { aliasDuplicateObjects: false });
  const flow = (values: string[]): Node => document.createNode(values, { flow: true });
  const tests = spec.tests && testsCriterion(document, spec.tests);
  // A later task may undo what a judge has passed.
  const lastWork = stages.findLastIndex(({ prompt }) => prompt !== null);
  const named = stages.some(({ refs }) => refs.length > 0);
  // A task that names one of the other files may be meant to change it.
  const unnamed = spec.reading.filter(
    (name) => !spec.tasks.text.split('\n').some((line) => isTaskNaming(line, name)),
  );
  const files = [spec.requirements?.name ?? [], spec.tasks.name, unnamed].flat();

  function testsNode({ prompt }: ImportedStage): Node | null {
    if (prompt === null && spec.tests?.skipsIn) return testsCriterion(document, spec.tests, true);
    return tests && document.createAlias(tests, 'tests');
  }

  function stageNode(stage: ImportedStage, index: number): Node {
    const { id, name, optional, prompt, tested, done, refs, approval, comments } = stage;
    const gate = [
      tested && testsNode(stage),
      done && {
        id: 'done',
        require: index < lastWork ? done.replace(/\.$/, LATER_TASKS) : done,
        judge: 'reviewer',
        recheck: index < lastWork || undefined,
      },
      refs.length > 0 && {
        ref: refs.length === 1 ? refs[0] : flow(refs),
        judge: 'reviewer',
        recheck: index < lastWork || undefined,
      },
      approval && {
        id: 'approval',
        require: 'The work so far shall pass this checkpoint.',
        approve: approval,
      },
    ];
    const node = document.createNode({
      id,
      name: name || undefined,
      if: optional ? `inputs.${OPTIONAL_INPUT}` : undefined,
      prompt: prompt ?? undefined,
      gate: gate.filter(Boolean),
    });
    return Object.assign(node, { spaceBefore: index > 0, commentBefore: comment(comments.join('\n')) });
  }

  const branch = branchKeys(spec.branching);
  const optional = { type: 'boolean', default: false, description: 'Also do the tasks marked as optional' };
  const contents = document.createNode({
    version: 2,
    name: literal(spec.name),
    root: spec.root === '.' ? undefined : literal(spec.root),
    requirements: spec.requirements && named ? literal(spec.requirements.path) : undefined,
    inputs: stages.some((stage) => stage.optional) ? { [OPTIONAL_INPUT]: optional } : undefined,
    ...branch.keys,
    agents: { coder: { use: agent }, reviewer: { use: agent } },
    defaults: {
      agent: 'coder',
      retry: 3,
      timeout: '30m',
      protect: spec.protectable ? files.map((name) => globOf(posix.join(spec.folder, name))) : undefined,
    },
    isolation: isolationOf(spec),
    'x-tests': tests ?? undefined,
    stages: stages.map(stageNode),
  }) as YAMLMap<Scalar<string>>;
  for (const pair of contents.items) annotate(pair, { ...COMMENTS, ...branch.comments });
  document.contents = contents;
  document.commentBefore = comment(
    `Imported from ${short(spec.folder, Infinity)}. It is yours to edit: nothing writes it again.\n` +
      'A judge gives a model\'s opinion. Where a test can prove a criterion, replace "judge" with "tests".',
  );
  return document.toString({ lineWidth: 0, blockQuote: 'literal', flowCollectionPadding: false });
}

/** A task's line or one of its details, as against the prose at the head of the file. */
function isTaskNaming(line: string, name: string): boolean {
  return /^\s*[-*+] /.test(line) && line.includes(name);
}

/** Sets each block apart, under its comment. */
function annotate({ key, value }: Pair<Scalar<string>>, comments: Record<string, string>): void {
  key.spaceBefore = !isScalar(value) || key.value in comments;
  key.commentBefore = comment(comments[key.value] ?? '');
}
