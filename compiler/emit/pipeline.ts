import { basename, dirname, resolve } from 'node:path';
import type { Draft } from '../draft';
import { fieldType, fits, nameOf } from '../expressions/types';
import { type ComputedField, PLAN_FORMAT, type Plan } from '../plan';
import type { Report } from '../report';
import { quote } from '../wording';
import { child, type Entry, entries, type Mapping, scalar } from '../yaml/tree';
import type { Context, Site } from './context';
import { declareStages } from './declare';
import { emitField, emitFields } from './fields';
import { createSites } from './names';
import { emitBudget, emitHooks, emitKeep, emitPause, emitSecrets } from './policy';
import { emitSettings } from './settings';
import { emitEnv, emitStage } from './stage';
import { emitLiteral, emitValue } from './text';

export function emitPipeline(node: Mapping, report: Report): Draft {
  const context: Context = {
    report,
    stages: new Map(),
    idsUnknown: false,
    references: [],
    declared: new Set(),
    unsound: new Set(),
  };
  const inputs = emitFields(child(node, 'inputs'), context);
  const declarations = declareStages(child(node, 'stages'), context);
  const sites = createSites(context, inputs);
  const inherited = {
    ...emitSettings(child(node, 'defaults'), report),
    env: emitEnv(child(node, 'env'), sites('pipeline env')),
    pause: emitPause(node) ?? [],
  };
  const stages = declarations.map((declaration) => emitStage(declaration, inherited, sites, report));
  const outputs = entries(child(node, 'outputs')).map((output) => [
    output.key.text,
    emitOutput(output, sites('pipeline output')),
  ]);
  const [name, root] = [scalar(node, 'name'), scalar(node, 'root')];
  const files = scalar(child(node, 'checkpoint'), 'files')?.text;
  const plan: Plan = {
    format: PLAN_FORMAT,
    name: name ? emitLiteral(name, 'name', report).trim() : defaultName(report.source.file),
    description: scalar(node, 'description')?.text.trim() ?? null,
    root: root ? emitLiteral(root, 'root', report) : '.',
    inputs: inputs ?? {},
    outputs: Object.fromEntries(outputs),
    checkpoint: { files: files === 'snapshot' || files === 'none' ? files : 'auto' },
    isolation: { link: [], copy: [], setup: null },
    keep: emitKeep(node, report),
    secrets: emitSecrets(node),
    budget: emitBudget(node, report),
    hooks: emitHooks(node, { env: inherited.env, shell: inherited.shell ?? null }, sites('hook')),
    stages: stages.map(({ stage }) => stage),
  };
  return { node, plan, stages, references: context.references };
}

function emitOutput({ key, value: node }: Entry, site: Site): ComputedField {
  const field = emitField(node, site);
  const written = scalar(node, 'value');
  if (!written) return { ...field, value: [] };
  const { template, type } = emitValue(written, site);
  const wanted = fieldType(field, site.unsound);
  if (!fits(type, wanted)) {
    const found = nameOf(type) === nameOf(wanted) ? 'a list of something else' : nameOf(type);
    const message = `The output ${quote(key.text)} is declared as ${nameOf(wanted)}, but its value is ${found}. Change its "type", or the value.`;
    site.report.add('expression-type', written, message);
  }
  return { ...field, value: template };
}

function defaultName(file: string): string {
  const stem = basename(file)
    .replace(/\.ya?ml$/i, '')
    .replace(/(?:^|\.)pipeline$/i, '');
  return stem || basename(dirname(resolve(file))) || 'pipeline';
}
