// Writes an imported pipeline as YAML. The library does all quoting, so a spec's text cannot become syntax.
import { posix } from 'node:path';
import { Document, isScalar, type Node, type Pair, type Scalar, type YAMLMap } from 'yaml';
import type { Preset } from '../plan';
import { globOf } from '../values/globs';
import { branchKeys, unattendedComment } from './agent-work';
import { comment, ISOLATION_COMMENT, isolationOf, testsCriterion } from './project-tests';
import { literal, type Spec, short } from './spec';
import type { ImportedStage } from './stages';

export const OPTIONAL_INPUT = 'optional';

/** A task is judged again on the final files, where a later one may rightly have replaced its stub or passed its test. */
const LATER_TASKS = ', apart from what a later task has since had to change.';

const TIMEOUT_MINUTES = 30;
const LONGEST_FLOW = 100;

const COMMENTS: Record<string, string> = {
  agents: `The reviewer starts afresh each time, and can change no file.\n${unattendedComment(null)}`,
  defaults: 'A failed gate goes back to the coder as feedback, for up to three attempts in all.',
  isolation: ISOLATION_COMMENT,
  'x-tests': "The project's own tests, which the gates below name as *tests.",
};

export function writePipeline(spec: Spec, stages: ImportedStage[], agent: Preset): string {
  const document = new Document(undefined, { aliasDuplicateObjects: false });
  const flow = (values: string[]): Node => document.createNode(values, { flow: true });
  const oneOrList = (values: string[]): unknown =>
    values.length === 1 ? values[0] : values.join().length > LONGEST_FLOW ? values : flow(values);
  const tests = spec.tests && testsCriterion(document, spec.tests);
  // A later task may undo what a judge has passed.
  const lastWork = stages.findLastIndex(({ prompt }) => prompt !== null);
  const inFolder = (name: string): string => posix.join(spec.folder, name);
  const named = stages.some(({ refs }) => refs.length > 0);
  // A task that names one of the other files may be meant to change it.
  const unnamed = spec.reading
    .filter((name) => !spec.tasks.text.split('\n').some((line) => isTaskNaming(line, name)))
    .map(inFolder);
  const files = new Set([...spec.criteria.map(({ name }) => name), spec.tasks.name, ...unnamed]);

  function testsNode({ prompt }: ImportedStage): Node | null {
    if (prompt === null && spec.tests?.skipsIn) return testsCriterion(document, spec.tests, true);
    return tests && document.createAlias(tests, 'tests');
  }

  function stageNode(stage: ImportedStage, index: number): Node {
    const {
      id,
      name,
      needs,
      isolated,
      optional,
      minutes,
      prompt,
      tested,
      done,
      refs,
      approval,
      boxes,
      comments,
    } = stage;
    const again = prompt !== null && (index < lastWork || isolated);
    const gate = [
      tested && testsNode(stage),
      ...done.map(({ id, text }) => ({
        id,
        require: again ? text.replace(/\.$/, LATER_TASKS) : text,
        judge: 'reviewer',
        recheck: again || undefined,
      })),
      refs.length > 0 && { ref: oneOrList(refs), judge: 'reviewer' },
      approval && { id: 'approval', require: 'The work shall pass its checkpoints.', approve: approval },
    ];
    const ticks = spec.tickable && boxes.length > 0;
    const node = document.createNode({
      id,
      name: name || undefined,
      needs: needs ? flow(needs) : undefined,
      if: optional ? `inputs.${OPTIONAL_INPUT}` : undefined,
      workspace: isolated ? 'isolated' : undefined,
      timeout: minutes > TIMEOUT_MINUTES ? `${minutes}m` : undefined,
      prompt: prompt ?? undefined,
      gate: gate.filter(Boolean),
      ticks: ticks ? { [literal(spec.tasks.name)]: oneOrList(boxes.map(literal)) } : undefined,
    });
    return Object.assign(node, { spaceBefore: index > 0, commentBefore: comment(comments.join('\n')) });
  }

  const branch = branchKeys(spec.branching);
  const optional = { type: 'boolean', default: false, description: 'Also do the tasks marked as optional' };
  const contents = document.createNode({
    version: 2,
    name: literal(spec.name),
    root: spec.root === '.' ? undefined : literal(spec.root),
    requirements: spec.requirements && named ? literal(spec.requirements) : undefined,
    inputs: stages.some((stage) => stage.optional) ? { [OPTIONAL_INPUT]: optional } : undefined,
    ...branch.keys,
    agents: { coder: { use: agent }, reviewer: { use: agent } },
    defaults: {
      agent: 'coder',
      retry: 3,
      timeout: `${TIMEOUT_MINUTES}m`,
      protect: spec.protectable ? [...files].map(globOf) : undefined,
      // Not on one line, where Prettier would pad the braces. A project's tests may check this file's format.
      guard: spec.inGit && stages.some(({ tested }) => tested) ? { judge: 'reviewer' } : undefined,
    },
    isolation: isolationOf(spec),
    'x-tests': tests ?? undefined,
    stages: stages.map(stageNode),
  }) as YAMLMap<Scalar<string>>;
  for (const pair of contents.items) annotate(pair, { ...COMMENTS, ...branch.comments });
  document.contents = contents;
  document.commentBefore = comment(
    `Imported from ${short(spec.tasks.name, Infinity)}. It is yours to edit: nothing writes it again.\n` +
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
