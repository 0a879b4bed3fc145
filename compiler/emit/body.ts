// The part of a file that is the same whether it is run or used: its inputs, stages and outputs.
import { DYN, fieldType, fits, nameOf } from '../expressions/types';
import type { PipelineFile } from '../files/read-files';
import type { Field, Fields, Group, Stage, Template, Value } from '../plan';
import { DEFAULT_STAGE } from '../plan-defaults';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { parseNumber } from '../values/scalars';
import { child, entries, type List, type Mapping, type Node, type Scalar, scalar } from '../yaml/tree';
import { emitAgents, programsOf } from './agents';
import { type Data, emitData, holdsExpression, stored } from './data';
import { declareStages } from './declare';
import type { Declaration, Draft, FileContext, Site, StageList } from './draft';
import { emitFields, toJson } from './fields';
import { fromFile, type Inherited } from './inherited';
import { createSites, type Sites } from './scopes';
import { emitStage } from './stage';
import { emitCondition, emitLiteral, emitValue } from './text';
import { emitWith } from './uses';

export interface Body {
  /** Undefined when an error leaves the inputs unknown. */
  inputs: Fields | undefined;
  outputs: Fields;
  values: Record<string, Template>;
  stages: Stage[];
  inherited: Inherited;
  sites: Sites;
  context: FileContext;
}

/** Adds a draft to `drafts` for this file, and one for each `uses` in it. */
export function emitBody(file: PipelineFile, node: Mapping, drafts: Draft[], caller?: Inherited): Body {
  const { report } = file;
  const context: FileContext = {
    file,
    report,
    lists: [],
    references: [],
    expressions: [],
    texts: [],
    declared: new Set(),
    invalidFields: new Set(),
    agents: { byName: new Map(), namesUnknown: true, fallback: undefined },
  };
  const inputs = emitFields(child(node, 'inputs'), context);
  const top = declareStages(child(node, 'stages'), context);
  const sites = createSites(context, inputs, top);
  context.agents = emitAgents(node, sites('pipeline env'));
  const inherited = fromFile(node, sites, caller);
  const { lists, references, expressions, texts } = context;
  const draft: Draft = {
    node,
    report,
    requirements: file.requirements,
    used: caller !== undefined,
    policy: inherited.policy,
    stages: [],
    programs: programsOf(node),
    lists,
    references,
    expressions,
    texts,
  };
  drafts.push(draft);

  function emitList({ members }: StageList, outer: Inherited): Stage[] {
    return members.map((declaration) => {
      const { node: written } = declaration;
      // The draft is added before it is filled in, so that a group comes before its stages.
      const entry = {
        declaration,
        node: written,
        stage: DEFAULT_STAGE,
        listed: DEFAULT_STAGE,
        criteria: [],
        readOnly: outer.readOnly,
      };
      draft.stages.push(entry);
      const list = emitItems(declaration, sites);
      const { stage, criteria, conditionReads } = emitStage(declaration, outer, sites, (inner) =>
        emitGroup(declaration, inner),
      );
      return Object.assign(
        entry,
        { criteria },
        withInstances(stage, declaration, { list, conditionReads }, sites),
      ).listed;
    });
  }

  function emitGroup(declaration: Declaration, inner: Inherited): Group {
    const { node: written, inside, used, outputs } = declaration;
    if (inside) {
      const stages = emitList(inside, inner);
      return {
        kind: 'group',
        stages,
        values: emitValues(written, outputs, sites('result', declaration)),
        call: null,
      };
    }
    const path = scalar(written, 'uses');
    if (path) emitLiteral(path, 'uses', report);
    const body = used?.shaped && emitBody(used, used.shaped, drafts, inner);
    const site = {
      ...sites('work', declaration),
      invalidFields: body?.context.invalidFields ?? context.invalidFields,
    };
    const call = { inputs: body?.inputs ?? {}, with: emitWith(written, body?.inputs, site) };
    return { kind: 'group', stages: body?.stages ?? [], values: body?.values ?? {}, call };
  }

  const stages = emitList(top, inherited);
  const outputs = emitFields(child(node, 'outputs'), context);
  const values = emitValues(node, outputs, sites('pipeline output'));
  return { inputs, outputs: outputs ?? {}, values, stages, inherited, sites, context };
}

function emitValues(holder: Node, fields: Fields | undefined, site: Site): Record<string, Template> {
  return Object.fromEntries(
    entries(child(holder, 'outputs')).map(({ key: { text: name }, value }) => {
      const written = scalar(value, 'value');
      return [name, written ? emitOutput(name, written, fields?.[name], site) : []];
    }),
  );
}

function emitOutput(name: string, written: Scalar, field: Field | undefined, site: Site): Template {
  const { template, type } = emitValue(written, site);
  const wanted = field && fieldType(field, site.invalidFields);
  if (wanted && !fits(type, wanted)) {
    const found = nameOf(type) === nameOf(wanted) ? 'a list of something else' : nameOf(type);
    const message = `The output ${quote(name)} is declared as ${nameOf(wanted)}, but its value is ${found}. Change its "type", or the value.`;
    site.report.add('expression-type', written, message);
  }
  return template;
}

// `for-each` and `repeat`: each compiles to an outer stage that holds the stage of its instances.

/** Emits the `for-each` list. It must run before the rest of the stage, since it gives `item` its type. */
function emitItems(declaration: Declaration, sites: Sites): Value | undefined {
  const node = child(declaration.node, 'for-each');
  if (!node) return undefined;
  const site = sites('for-each', declaration);
  const { value, type } = emitList(node, site);
  if (!fits(type, { kind: 'list', element: DYN })) {
    const message = `"for-each" needs a list, but this is ${nameOf(type)}. Write a list such as [a, b], or name an input or output of "type: list".`;
    site.report.add('expression-type', node, message);
  }
  declaration.item = type.kind === 'list' ? type.element : DYN;
  return value;
}

/** Splits a stage into its outer stage and its instance. `conditionReads` are the names that its `if` reads. */
function withInstances(
  whole: Stage,
  declaration: Declaration,
  { list, conditionReads }: { list: Value | undefined; conditionReads: Set<string> },
  sites: Sites,
): { listed: Stage; stage: Stage } {
  const { node, instances } = declaration;
  if (!instances) return { listed: whole, stage: whole };
  const forInstance = conditionReads.has('index') || (list !== undefined && conditionReads.has('item'));
  const instance = { ...whole, needs: [], if: forInstance ? whole.if : null };
  const { id, name, needs, onFail } = whole;
  const outer = { ...DEFAULT_STAGE, id, name, needs, onFail, if: forInstance ? null : whole.if };
  if (list) {
    const work = { kind: 'for-each', list, parallel: count(node, 'parallel'), instance } as const;
    return { listed: { ...outer, work }, stage: instance };
  }
  const repeat = child(node, 'repeat');
  const written = scalar(repeat, 'until');
  const until = written ? emitCondition(written, sites('verdict', declaration)) : { cel: '' };
  const work = { kind: 'repeat', until, max: count(repeat, 'max'), instance } as const;
  return { listed: { ...outer, work, outputs: whole.outputs }, stage: instance };
}

function count(holder: Node | undefined, key: string): number {
  return parseNumber(scalar(holder, key)?.text ?? '') ?? 1;
}

function emitList(node: Node, site: Site): Data {
  if (node.kind === 'list') checkItems(node, site.report);
  if (node.kind !== 'scalar') return emitData(node, site);
  const { template, type } = emitValue(node, site);
  return { value: { template }, type: stored(type) };
}

function checkItems({ items }: List, report: Report): void {
  const fixed = items.filter((item) => !holdsExpression(item));
  const values = fixed.map((item) => toJson(item, undefined, '', report));
  // Only in a list of scalars do the items name the instances, so only there must they be unique.
  if (items.some(({ kind }) => kind !== 'scalar') || values.includes(null)) return;
  const seen = new Set<string>();
  for (const [index, item] of fixed.entries()) {
    const key = String(values[index]);
    if (seen.has(key))
      report.add(
        'duplicate-id',
        item,
        `The list already has ${quote(key)}, and each instance needs a name of its own. Remove one.`,
      );
    seen.add(key);
  }
}
