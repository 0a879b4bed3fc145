import { fieldType, fits, nameOf } from '../expressions/types';
import type { PipelineFile } from '../files/read-files';
import type { Field, Fields, Group, Stage, Template } from '../plan';
import { DEFAULT_STAGE } from '../plan-defaults';
import { quote } from '../reporting/wording';
import { child, entries, type Mapping, type Node, type Scalar, scalar } from '../yaml/tree';
import { emitAgents, programsOf } from './agents';
import type { FileContext, Site } from './context';
import { declareStages } from './declare';
import type { Declaration, Draft, StageList } from './draft';
import { emitFields } from './fields';
import { fromFile, type Inherited } from './inherited';
import { emitItems, withInstances } from './instances';
import { createSites, type Sites } from './scopes';
import { emitStage } from './stage';
import { emitLiteral, emitValue } from './text';
import { emitWith } from './uses';

// The part of a file that is the same whether it is run or used: its inputs, stages and outputs.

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
    declared: new Set(),
    invalidFields: new Set(),
    agents: { byName: new Map(), namesUnknown: true, fallback: undefined },
  };
  const inputs = emitFields(child(node, 'inputs'), context);
  const top = declareStages(child(node, 'stages'), context);
  const sites = createSites(context, inputs, top);
  context.agents = emitAgents(node, sites('pipeline env'));
  const inherited = fromFile(node, sites, caller);
  const { lists, references, expressions } = context;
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
