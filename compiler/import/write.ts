// Writes an imported pipeline as YAML. The library does all quoting, so a spec's text cannot become syntax.
import { posix } from 'node:path';
import { Document, isScalar, type Node, type Pair, type Scalar, type YAMLMap } from 'yaml';
import type { Preset } from '../plan';
import { globOf, literal, type Spec, short } from './spec';
import type { ImportedStage } from './stages';

export const OPTIONAL_INPUT = 'optional';

const COMMENTS: Record<string, string> = {
  agents:
    'The coder asks you before it runs a command. To let it go ahead, add: permissions: { execute: allow }\n' +
    'The reviewer starts afresh each time, and can change no file.',
  defaults: 'A failed gate goes back to the coder as feedback, for up to three attempts in all.',
  'x-tests': "The project's own tests, which the gates below name as *tests.",
};

export function writePipeline(spec: Spec, stages: ImportedStage[], agent: Preset): string {
  const document = new Document(undefined, { aliasDuplicateObjects: false });
  const flow = (values: string[]): Node => document.createNode(values, { flow: true });
  const tests = spec.tests && document.createNode({ id: 'tests', ...spec.tests });
  const named = stages.some(({ refs }) => refs.length > 0);
  const files = [spec.requirements?.name ?? [], spec.tasks.name].flat();

  function stageNode(stage: ImportedStage, index: number): Node {
    const { id, name, optional, prompt, tested, done, refs, approval, comments } = stage;
    const gate = [
      tested && tests && document.createAlias(tests, 'tests'),
      done && { id: 'done', require: done, judge: 'reviewer' },
      refs.length > 0 && { ref: refs.length === 1 ? refs[0] : flow(refs), judge: 'reviewer' },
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

  const optional = { type: 'boolean', default: false, description: 'Also do the tasks marked as optional' };
  const contents = document.createNode({
    name: literal(spec.name),
    root: spec.root === '.' ? undefined : literal(spec.root),
    requirements: spec.requirements && named ? literal(spec.requirements.path) : undefined,
    inputs: stages.some((stage) => stage.optional) ? { [OPTIONAL_INPUT]: optional } : undefined,
    agents: { coder: { use: agent }, reviewer: { use: agent } },
    defaults: {
      agent: 'coder',
      retry: 3,
      timeout: '30m',
      protect: spec.protectable ? files.map((name) => globOf(posix.join(spec.folder, name))) : undefined,
    },
    'x-tests': tests ?? undefined,
    stages: stages.map(stageNode),
  }) as YAMLMap<Scalar<string>>;
  for (const pair of contents.items) annotate(pair);
  document.contents = contents;
  document.commentBefore = comment(
    `Imported from ${short(spec.folder, Infinity)}. It is yours to edit: nothing writes it again.\n` +
      'A judge gives a model\'s opinion. Where a test can prove a criterion, replace "judge" with "tests".',
  );
  return document.toString({ lineWidth: 0, blockQuote: 'literal', flowCollectionPadding: false });
}

/** Sets each block apart, under its comment. */
function annotate({ key, value }: Pair<Scalar<string>>): void {
  key.spaceBefore = !isScalar(value);
  key.commentBefore = comment(COMMENTS[key.value] ?? '');
}

/** A spec's words must not pass for a comment that silences a warning. */
function comment(text: string): string | null {
  return text ? text.replaceAll('pawl-ignore', 'pawl ignore').replace(/^/gm, ' ') : null;
}
