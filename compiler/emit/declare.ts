import type { Declaration } from '../draft';
import { quote, quoteAll } from '../wording';
import { child, items, type Mapping, mappings, type Node, scalar, scalars } from '../yaml/tree';
import type { Context } from './context';
import { emitFields } from './fields';
import { WORK } from './work';

/** Gathers every stage's id, outputs and needs, so that any stage can name any other. */
export function declareStages(list: Node | undefined, context: Context): Declaration[] {
  const declarations = mappings(list).map((node) => declare(node, context));
  context.idsUnknown =
    list?.kind !== 'list' || declarations.length < list.items.length || declarations.some(({ id }) => !id);
  for (const [index, declaration] of declarations.entries()) {
    const written = child(declaration.node, 'needs');
    const above = declarations[index - 1];
    if (written) resolveNeeds(declaration, written, context);
    else if (above) declaration.needs.push({ on: above, at: undefined });
  }
  return declarations;
}

function declare(node: Mapping, context: Context): Declaration {
  const id = scalar(node, 'id');
  const implied = Object.entries(WORK).find(([key]) => node.entries.has(key))?.[1].outputs;
  const written = emitFields(child(node, 'outputs'), context);
  const outputs = written && Object.keys(written).length === 0 ? (implied ?? written) : written;
  const declaration = {
    node,
    id,
    outputs: node.partial ? undefined : outputs,
    needs: [],
    needsUnknown: node.partial,
  };
  if (id && !context.stages.has(id.text)) {
    context.stages.set(id.text, declaration);
    context.declared.add(id.text);
  }
  return declaration;
}

function resolveNeeds(
  declaration: Declaration,
  written: Node,
  { stages, report, idsUnknown }: Context,
): void {
  const seen = new Set<Declaration>();
  declaration.needsUnknown ||= written.kind === 'broken' || scalars(written).length < items(written).length;
  for (const at of scalars(written)) {
    const on = stages.get(at.text);
    if (on && !seen.has(on)) {
      seen.add(on);
      declaration.needs.push({ on, at });
    }
    if (on) continue;
    declaration.needsUnknown = true;
    if (idsUnknown) continue;
    const advice = /[, ]/.test(at.text)
      ? 'To name several, write a list: [a, b].'
      : (report.didYouMean(at.text, stages.keys()) ?? `The stages are ${quoteAll(stages.keys(), 'and')}.`);
    report.add('unknown-stage', at, `There is no stage ${quote(at.text)}. ${advice}`);
  }
}
