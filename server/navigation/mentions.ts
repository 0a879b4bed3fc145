// Every place where a pipeline names a stage, an input, an output or an agent, and what it names there.
import { type Declaration, type Draft, findStage, type WrittenExpression } from '../../compiler/emit/draft';
import { type Part, partsOf } from '../../compiler/expressions/compile';
import { resultsOf } from '../../compiler/expressions/results';
import type { Source, Span } from '../../compiler/files/source';
import { evidenceTaking } from '../../compiler/kinds';
import { memoizeWeakly } from '../../compiler/memoize';
import { locate } from '../../compiler/yaml/locate';
import { child, entries, entry, type Node, type Scalar, scalar, scalars } from '../../compiler/yaml/tree';
import type { Pipeline } from '../pipeline';
import { type SourceSpan, sourceSpan } from './document';
import { outputWrites } from './scripts/output-writes';

export type Kind = 'stage' | 'input' | 'output' | 'agent';

/** A declared stage, input, output or agent. Its span is the name in its declaration. */
export interface Named extends SourceSpan {
  kind: Kind;
  name: string;
  node: Node;
  /** The other names in the same scope. */
  beside: { has(name: string): boolean };
}

export interface Mention extends SourceSpan {
  named: Named;
}

/** A file that is used several times is gone through once. */
export const mentionsOf: (pipeline: Pipeline) => Mention[] = memoizeWeakly(({ model }) =>
  [...new Map(model.drafts.map((draft) => [draft.report, draft])).values()].flatMap(mentionsIn),
);

function mentionsIn(draft: Draft): Mention[] {
  const { node: top, report, stages, expressions } = draft;
  const { source } = report;
  const mentions: Mention[] = [];
  const add = (at: Scalar | undefined, named: Named | undefined): void => {
    if (at && named) mentions.push({ ...textOf(source, at), named });
  };
  const agent = (at: Scalar | undefined): void => add(at, at && keyIn(top, 'agent', at.text, source));

  for (const kind of ['input', 'output', 'agent'] as const)
    for (const { key } of entries(child(top, `${kind}s`))) add(key, keyIn(top, kind, key.text, source));
  agent(scalar(child(top, 'defaults'), 'agent'));
  for (const { value } of entries(child(top, 'agents'))) agent(scalar(value, 'fallback'));
  agent(scalar(child(child(top, 'defaults'), 'guard'), 'judge'));
  for (const { declaration, node, criteria } of stages) {
    const { id, list, used } = declaration;
    add(id, stageOf(declaration, source));
    for (const at of scalars(child(node, 'needs'))) add(at, stageOf(list.byId.get(at.text), source));
    for (const { key } of entries(child(node, 'outputs'))) add(key, outputOf(declaration, key.text, source));
    for (const { key } of entries(child(node, 'with')))
      add(key, used && keyIn(used.root, 'input', key.text, used.report.source));
    agent(scalar(node, 'agent'));
    agent(scalar(child(node, 'guard'), 'judge'));
    for (const criterion of criteria)
      for (const key of evidenceTaking('agent')) agent(scalar(criterion.node, key));
    for (const script of writersOf(node).flat()) {
      for (const { name, ...at } of outputWrites(script.text).names) {
        const named = outputOf(declaration, name, source);
        if (named) mentions.push({ ...sourceSpan(source, locate(source, script, at)), named });
      }
    }
  }
  const choices = new Set(stages.map(({ node }) => scalar(node, 'agent')?.start));
  for (const written of expressions) {
    const isChoice = written.report === report && choices.has(written.node.start);
    for (const { text, ...span } of isChoice ? resultsOf(sourceOf(written), written.names).written : []) {
      const named = keyIn(top, 'agent', text, source);
      if (named) mentions.push({ ...inExpression(written, span), named });
    }
    for (const part of partsOf(sourceOf(written), written.names).parts) {
      const named = namedBy(part, written, draft);
      if (named) mentions.push({ ...inExpression(written, part), named });
    }
  }
  return mentions;
}

/** The commands that write a stage's outputs, each as its script or its words. */
export function writersOf(stage: Node): Scalar[][] {
  return ['run', 'probe'].map((key) => scalars(child(stage, key))).filter((words) => words.length > 0);
}

export function sourceOf({ node, body }: WrittenExpression): string {
  return node.text.slice(body.start, body.end);
}

/** Where a part of an expression stands in its file. */
export function inExpression(
  { node, body, report: { source } }: WrittenExpression,
  { start, end }: Span,
): SourceSpan {
  return sourceSpan(source, locate(source, node, { start: body.start + start, end: body.start + end }));
}

function namedBy({ of, name }: Part, { list, stage }: WrittenExpression, draft: Draft): Named | undefined {
  const { source } = draft.report;
  if (of?.noun === 'input') return keyIn(draft.node, 'input', name, source);
  if (of?.noun === 'stage') return stageOf(findStage(list, name), source);
  if (of?.noun !== 'output') return undefined;
  const id = (of.about ?? of.takenFrom)?.stage ?? of.instanceOf;
  return outputOf(id === undefined ? stage : findStage(list, id), name, source);
}

function stageOf(stage: Declaration | undefined, source: Source): Named | undefined {
  if (!stage?.id) return undefined;
  const { id, node, list } = stage;
  return { ...textOf(source, id), kind: 'stage', name: id.text, node, beside: list.byId };
}

/** A stage with `uses` has that file's outputs, even those that it declares again. */
function outputOf(stage: Declaration | undefined, name: string, source: Source): Named | undefined {
  const used = stage?.used;
  return used
    ? keyIn(used.root, 'output', name, used.report.source)
    : keyIn(stage?.node, 'output', name, source);
}

function keyIn(holder: Node | undefined, kind: Kind, name: string, source: Source): Named | undefined {
  const all = child(holder, `${kind}s`);
  const found = entry(all, name);
  if (!found || all?.kind !== 'mapping') return undefined;
  return { ...textOf(source, found.key), kind, name, node: found.value, beside: all.entries };
}

/** The span of a scalar's text, without its quotes. */
export function textOf(source: Source, node: Scalar): SourceSpan {
  return sourceSpan(source, locate(source, node, { start: 0, end: node.text.trimEnd().length }));
}
