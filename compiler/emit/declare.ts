import type { PipelineFile } from '../files/read-files';
import { workDoneBy } from '../kinds';
import type { Fields } from '../plan';
import { asList, changeTo, suggest } from '../reporting/scalar-fixes';
import { quote, quoteAll } from '../reporting/wording';
import { child, items, type Mapping, mappings, type Node, scalar, scalars } from '../yaml/tree';
import { type Declaration, type FileContext, findStage, type StageList } from './draft';
import { emitFields } from './fields';
import { declareUsedOutputs } from './uses';
import { WORK } from './work';

/** Gathers every stage's id, outputs and needs, at any depth, so that any stage can name any other. */
export function declareStages(node: Node | undefined, context: FileContext, owner?: Declaration): StageList {
  const list: StageList = { owner, members: [], byId: new Map(), idsUnknown: false };
  context.lists.push(list);
  list.members = mappings(node).map((stage) => declare(stage, list, context));
  list.idsUnknown =
    node?.kind !== 'list' || list.members.length < node.items.length || list.members.some(({ id }) => !id);
  for (const [index, declaration] of list.members.entries()) {
    const written = child(declaration.node, 'needs');
    const above = list.members[index - 1];
    if (written) resolveNeeds(declaration, written, context);
    else if (above) declaration.needs.push({ on: above, at: undefined });
    const inner = child(declaration.node, 'stages');
    if (inner) declaration.inside = declareStages(inner, context, declaration);
  }
  return list;
}

function declare(node: Mapping, list: StageList, context: FileContext): Declaration {
  const id = scalar(node, 'id');
  const used = context.file.used.get(scalar(node, 'uses')?.text ?? '')?.file;
  const outputs = declareOutputs(node, used, context);
  const declaration: Declaration = {
    node,
    id,
    list,
    inside: undefined,
    used,
    instances: workDoneBy('instances').find((key) => node.entries.has(key)),
    item: undefined,
    outputs: node.partial ? undefined : outputs,
    needs: [],
    needsUnknown: node.partial,
  };
  if (id && !list.byId.has(id.text)) {
    list.byId.set(id.text, declaration);
    context.declared.add(id.text);
  }
  return declaration;
}

function declareOutputs(
  node: Mapping,
  used: PipelineFile | undefined,
  context: FileContext,
): Fields | undefined {
  if (node.entries.has('uses')) return used && declareUsedOutputs(node, used, context);
  const implied = Object.entries(WORK).find(([key]) => node.entries.has(key))?.[1].outputs;
  const written = emitFields(child(node, 'outputs'), context);
  return written && Object.keys(written).length === 0 ? (implied ?? written) : written;
}

function resolveNeeds(declaration: Declaration, written: Node, { report }: FileContext): void {
  const { list } = declaration;
  const seen = new Set<Declaration>();
  declaration.needsUnknown ||= written.kind === 'broken' || scalars(written).length < items(written).length;
  for (const at of scalars(written)) {
    const on = list.byId.get(at.text);
    if (on && !seen.has(on)) {
      seen.add(on);
      declaration.needs.push({ on, at });
    }
    if (on) continue;
    declaration.needsUnknown = true;
    if (list.idsUnknown) continue;
    const outside = outsideAdvice(at.text, list);
    const { advice = outside ?? `The stages are ${quoteAll(list.byId.keys(), 'and')}.`, meant } = outside
      ? {}
      : suggest(at.text, () => list.byId.keys(), report);
    const isOther = (id: string): boolean => (list.byId.get(id) ?? declaration) !== declaration;
    const fix = at.text.split(/[, ]+/).every(isOther)
      ? asList(at, report)
      : changeTo(meant && isOther(meant) ? meant : undefined, at, report);
    const where = list.owner ? ' in this group' : '';
    report.add('unknown-stage', at, `There is no stage ${quote(at.text)}${where}. ${advice}`, fix);
  }
}

function outsideAdvice(text: string, list: StageList): string | undefined {
  if (/[, ]/.test(text)) return 'To name several, write a list: [a, b].';
  if (text.includes('/')) return 'A stage waits only for stages of its own list: name the whole group.';
  return (
    findStage(list, text) &&
    'A stage waits only for stages of its own list: put this in the group\'s "needs".'
  );
}

// The order of stages by `needs`. Nothing recurses along `needs`, since a chain may be 10,000 stages long.

/** Each stage after all that it needs. Those in or behind a cycle are left out. */
export function topologicalOrder(stages: Declaration[]): Declaration[] {
  const waiting = new Map(stages.map((stage) => [stage, stage.needs.length]));
  const dependents = new Map<Declaration, Declaration[]>(stages.map((stage) => [stage, []]));
  for (const stage of stages) for (const { on } of stage.needs) dependents.get(on)?.push(stage);
  const ordered = stages.filter(({ needs }) => needs.length === 0);
  for (const stage of ordered) {
    for (const dependent of dependents.get(stage) ?? []) {
      const left = (waiting.get(dependent) ?? 0) - 1;
      waiting.set(dependent, left);
      if (left === 0) ordered.push(dependent);
    }
  }
  return ordered;
}

/**
 * Gives a test for whether a stage in `asked` has surely finished when another starts, using a bit for each. Where
 * an error leaves the order unknown, the answer is yes.
 */
export function finishedBefore(
  stages: Declaration[],
  asked: Set<Declaration>,
): (earlier: Declaration, later: Declaration) => boolean {
  const bits = new Map([...asked].map((stage, index) => [stage, 1n << BigInt(index)]));
  const behind = new Map<Declaration, bigint>();
  for (const stage of topologicalOrder(stages)) {
    let finished = stage.needsUnknown ? -1n : 0n;
    for (const { on } of stage.needs) finished |= (behind.get(on) ?? 0n) | (bits.get(on) ?? 0n);
    behind.set(stage, finished);
  }
  return (earlier, later) => ((behind.get(later) ?? -1n) & (bits.get(earlier) ?? 0n)) !== 0n;
}
