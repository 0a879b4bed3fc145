// The values that a key can take: those of the schema, and the names that the pipeline declares.

import { dirname, resolve } from 'node:path';
import { CompletionItemKind } from 'vscode-languageserver';
import { type Declaration, withGroups } from '../../compiler/emit/draft';
import { GUARD_MODES } from '../../compiler/emit/guard';
import { groupBy } from '../../compiler/group-by';
import { evidenceTaking } from '../../compiler/kinds';
import { isPreset, PRESETS } from '../../compiler/presets';
import { itemSchema, type Schema } from '../../compiler/shape/schema';
import { child, entries, scalar, scalars } from '../../compiler/yaml/tree';
import { stageSpec } from '../outline';
import { type Step, textAt, topOf } from './cursor';
import { modelOf, type Request, type Suggestion, schemaAt, stageAt, type Value, written } from './request';

type Source = (request: Request, path: Step[]) => Value[];

const SPEC_FILES = /\.(?:md|markdown)$|prd\.json$/i;
const BOOLEANS = ['true', 'false'];
const UNITS = { s: 'seconds', m: 'minutes', h: 'hours', d: 'days', ms: 'milliseconds' };

/** The source of each key's values, by `qualifiedKey`. */
const SOURCES: Record<string, Source> = {
  'stage needs': needs,
  'stage agent': agents,
  'defaults agent': agents,
  'agent fallback': agents,
  ...Object.fromEntries(evidenceTaking('agent').map((key) => [`criterion ${key}`, agents])),
  'stage guard': guardWords,
  'defaults guard': guardWords,
  'guard mode': () => Object.entries(GUARD_MODES).map(([label, docs]) => ({ label, docs })),
  'guard judge': agents,
  'guard paths': pathsFor('workspace', /./),
  'criterion ref': refs,
  'criterion approve': () => [{ label: 'true' }],
  'agent use': () =>
    Object.entries(PRESETS).map(([label, { command, login }]) => ({
      label,
      detail: command.join(' '),
      quoted: login,
    })),
  'pipeline root': pathsFor('file', 'folders'),
  'pipeline requirements': pathsFor('file', SPEC_FILES),
  'stage uses': pathsFor('file', /\.ya?ml$/i),
  'stage prompt-file': pathsFor('file', /./),
  'stage requirements': pathsFor('workspace', SPEC_FILES),
  'stage cwd': pathsFor('workspace', 'folders'),
  'stage protect': pathsFor('workspace', /./),
  'defaults protect': pathsFor('workspace', /./),
  'isolation link': pathsFor('workspace', /./),
  'isolation copy': pathsFor('workspace', /./),
};

/** Such as "stage needs", for the value of that key or an item of it. */
export function qualifiedKey(path: Step[]): string {
  const at = typeof path.at(-1) === 'number' ? -2 : -1;
  return `${schemaAt(path.slice(0, at))?.title} ${path.at(at)}`;
}

export function valuesAt(request: Request, path: Step[]): Suggestion[] {
  const { span, caret, typed } = request;
  const isInput = qualifiedKey(path.slice(0, -1)) === 'stage with';
  const source = typed.startsWith('*') ? anchors : isInput ? inputValues : SOURCES[qualifiedKey(path)];
  const schema = schemaAt(path);
  const values = schema ? (source?.(request, path) ?? schemaValues(schema, typed)) : [];
  const listed = new Set(caret.frame.kind === 'list' ? caret.frame.values.values() : []);
  return values
    .filter(({ label, text }) => !listed.has(text ?? label))
    .map((value) => ({
      kind: CompletionItemKind.EnumMember,
      ...value,
      span,
      text: source === anchors ? value.label : written(request, value.text ?? value.label),
    }));
}

function schemaValues(
  schema: Schema & { then?: Schema; examples?: string[]; default?: unknown },
  typed: string,
): Value[] {
  const number = schema.title === 'duration' ? /^\d+(?:\.\d+)?(?=[a-z]*$)/.exec(typed)?.[0] : undefined;
  if (number) return Object.entries(UNITS).map(([unit, detail]) => ({ label: number + unit, detail }));
  const options = schema.enum ?? schema.then?.enum ?? itemSchema(schema)?.enum ?? schema.examples;
  return (options ?? (schema.type === 'boolean' ? BOOLEANS : [])).map((option) => ({
    label: String(option),
    detail: option === schema.default ? 'default' : undefined,
    docs: schema.description,
  }));
}

/** `judge` is no word of its own, since it needs an agent. */
function guardWords(): Value[] {
  return Object.entries(GUARD_MODES).flatMap(([label, docs]) => (label === 'judge' ? [] : { label, docs }));
}

function anchors({ text, cursor, caret }: Request): Value[] {
  if (caret.token.style !== 'plain') return [];
  const names = Array.from(text.slice(0, cursor).matchAll(/[:-] +&([\w-]+)/g), ([, name]) => `*${name}`);
  return [...new Set(names)].map((label) => ({ label, kind: CompletionItemKind.Reference }));
}

function inputValues(request: Request, path: Step[]): Value[] {
  const input = child(child(stageAt(modelOf(request), path)?.used?.root, 'inputs'), String(path.at(-1)));
  const type = input?.kind === 'scalar' ? input : scalar(input, 'type');
  const options = type?.text === 'boolean' ? BOOLEANS : scalars(child(input, 'enum')).map(({ text }) => text);
  return options.map((label) => ({ label }));
}

function agents(request: Request): Value[] {
  return entries(child(modelOf(request).files[0]?.root, 'agents')).map(({ key, value }) => {
    const preset = scalar(value, 'use')?.text ?? '';
    const detail = isPreset(preset) ? preset : scalars(child(value, 'command'))[0]?.text;
    return { label: key.text, kind: CompletionItemKind.Reference, detail };
  });
}

/** The stages that this one can need: not those that wait for it, which would close a cycle. */
function needs(request: Request, path: Step[]): Value[] {
  const stage = stageAt(modelOf(request), path);
  if (!stage) return [];
  const dependents = new Map<Declaration, Declaration[]>(stage.list.members.map((each) => [each, []]));
  for (const each of stage.list.members) for (const { on } of each.needs) dependents.get(on)?.push(each);
  const behind = new Set([stage]);
  for (const each of behind) for (const dependent of dependents.get(each) ?? []) behind.add(dependent);
  return [...stage.list.byId]
    .filter(([, other]) => !behind.has(other))
    .map(([label, { node }]) => ({
      label,
      kind: CompletionItemKind.Reference,
      detail: scalar(node, 'name')?.text,
    }));
}

function refs(request: Request, path: Step[]): Value[] {
  const model = modelOf(request);
  const [[file], stage] = [model.files, stageAt(model, path)];
  const own = withGroups(stage).find(({ node }) => child(node, 'requirements'));
  const criteria = (file && own ? stageSpec(file, own.node) : file?.requirements)?.written ?? [];
  if (criteria.length === 0) return [];
  const groups = new Set(criteria.flatMap(({ group }) => group ?? []));
  const aliased = criteria.flatMap(({ aliases, file, text }) =>
    aliases.map((alias) => ({ alias, file, text })),
  );
  const aliases = groupBy(aliased, ({ alias }) => alias);
  const kind = CompletionItemKind.Reference;
  return [
    ...criteria.map(({ id, text }) => ({ label: id, kind, detail: text, quoted: text })),
    ...[...groups].map((label) => ({ label, detail: `Every criterion of requirement ${label}` })),
    ...[...aliases].map(([label, own]) => ({
      label,
      detail: own.length > 1 ? `${own.length} criteria of ${own[0]?.file}` : own[0]?.text,
    })),
    { label: 'all', detail: 'Every criterion' },
  ];
}

// Completes paths, one folder at a time.

/** Paths start from the pipeline's folder or from its workspace. `files` matches the names that fit. */
function pathsFor(from: 'file' | 'workspace', files: RegExp | 'folders'): (request: Request) => Value[] {
  return ({ pipeline: { file }, caret, typed, list }) => {
    const lead = typed.slice(0, typed.lastIndexOf('/') + 1);
    const root = from === 'workspace' ? textAt(topOf(caret.frame), 'root') : undefined;
    const folder = resolve(dirname(file), root ?? '.', lead);
    const fitsFile = (name: string): boolean =>
      files !== 'folders' && files.test(name) && (from === 'workspace' || resolve(folder, name) !== file);
    return list(folder)
      .filter(({ name, isFolder }) => name !== '.git' && (isFolder || fitsFile(name)))
      .sort((a, b) => Number(a.isFolder) - Number(b.isFolder) || a.name.localeCompare(b.name))
      .map(({ name, isFolder }) => {
        const retrigger = isFolder && files !== 'folders';
        const label = retrigger ? `${name}/` : name;
        const kind = isFolder ? CompletionItemKind.Folder : CompletionItemKind.File;
        const text = lead + label.replaceAll('${{', () => '$${{');
        return { label, kind, text, filter: lead + label, retrigger };
      });
  };
}
