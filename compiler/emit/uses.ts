// What passes between a stage with `uses` and that file: its inputs and its outputs.
import { fieldType, fits, type Members, nameOf } from '../expressions/types';
import type { PipelineFile } from '../files/read-files';
import type { Span } from '../files/source';
import type { Field, Fields, Value } from '../plan';
import { changeTo, suggest } from '../reporting/scalar-fixes';
import { quote, quoteAll } from '../reporting/wording';
import {
  child,
  type Entry,
  entries,
  entry,
  isIncomplete,
  type Mapping,
  type Node,
  type Scalar,
  scalars,
} from '../yaml/tree';
import { asValue, emitData, holdsExpression } from './data';
import type { FileContext, Site } from './draft';
import { emitConstant, emitFields } from './fields';
import { noteText } from './text';

/** The used file's outputs. The stage may declare one again, to give it a default. */
export function declareUsedOutputs(
  stage: Mapping,
  used: PipelineFile,
  context: FileContext,
): Fields | undefined {
  const { report, invalidFields } = context;
  const outputs =
    used.shaped && emitFields(child(used.shaped, 'outputs'), { ...context, report: used.report });
  const again = emitFields(child(stage, 'outputs'), context);
  if (!outputs || !again) return undefined;
  for (const { key } of entries(child(stage, 'outputs'))) {
    const [theirs, ours] = [
      findField(outputs, key, child(stage, 'outputs'), 'output', context),
      again[key.text],
    ];
    if (!theirs || !ours || invalidFields.has(theirs) || invalidFields.has(ours)) continue;
    if (!fits(fieldType(theirs), fieldType(ours)))
      report.add(
        'bad-value',
        key,
        `That file declares ${quote(key.text)} with another type. Declare it here as it is there: ${theirs.type}.`,
      );
  }
  return { ...outputs, ...again };
}

/** `inputs` are the used file's, and undefined when an error leaves them unknown. */
export function emitWith(stage: Mapping, inputs: Fields | undefined, site: Site): Record<string, Value> {
  const node = child(stage, 'with');
  if (!inputs) {
    if (node) emitData(node, site);
    return {};
  }
  const at = (entry(stage, 'with') ?? entry(stage, 'uses'))?.key;
  const certain = !isIncomplete(stage) && node?.kind !== 'broken';
  return emitGiven(node, inputs, 'input', certain ? at : undefined, site);
}

function emitGiven(
  node: Node | undefined,
  fields: Fields,
  noun: 'input' | 'field',
  missingAt: Span | undefined,
  site: Site,
): Record<string, Value> {
  const given = entries(node).flatMap(({ key, value }: Entry): [string, Value][] => {
    const field = findField(fields, key, node, noun, site);
    return field ? [[key.text, emitFor(field, value, `The ${noun} ${quote(key.text)}`, site)]] : [];
  });
  const missing = Object.keys(fields).filter(
    (name) => fields[name]?.default === undefined && !child(node, name),
  );
  // Not reported beside an unknown name, which is likely the missing one misspelt.
  if (missingAt && missing.length > 0 && given.length === entries(node).length) {
    const message = `That file needs the ${noun}${missing.length > 1 ? 's' : ''} ${quoteAll(missing, 'and')}. Give each a value under "with".`;
    site.report.add('missing-key', missingAt, message);
  }
  return Object.fromEntries(given);
}

function emitFor(field: Field, node: Node, subject: string, site: Site): Value {
  if (site.invalidFields.has(field)) return emitData(node, site).value;
  if (!holdsExpression(node)) {
    for (const text of [...scalars(node), ...entries(node).map(({ value }) => value)]) noteText(text, site);
    return asValue(emitConstant(node, field, 'with', site.report, subject)[0] ?? null);
  }
  const { items, fields } = field;
  if (node.kind === 'list' && items)
    return { items: node.items.map((item) => emitFor(items, item, 'This item', site)) };
  if (node.kind === 'mapping' && fields) return { fields: emitGiven(node, fields, 'field', node, site) };
  const { value, type } = emitData(node, site);
  const wanted = fieldType(field, site.invalidFields);
  if (!fits(type, wanted)) {
    const found = nameOf(type) === nameOf(wanted) ? 'a list of something else' : nameOf(type);
    const fix =
      field.type === 'string'
        ? 'Convert it with string(…).'
        : 'Change the value, or the "type" in that file.';
    site.report.add(
      'expression-type',
      node,
      `${subject} must be ${nameOf(wanted)}, but this is ${found}. ${fix}`,
    );
  } else if (fields && type.kind === 'members') {
    const flaw = flawOf(type, fields, site);
    if (flaw)
      site.report.add(
        'expression-type',
        node,
        `${subject} ${flaw}. Give it the "fields" that that file declares.`,
      );
  }
  return value;
}

/** Why an object would be refused when the stage starts. */
function flawOf(type: Members, fields: Fields, { invalidFields }: Site): string | undefined {
  for (const [name, field] of Object.entries(fields)) {
    const [given, wanted] = [type.get(name), fieldType(field, invalidFields)];
    if (!given && field.default === undefined) return `lacks the field ${quote(name)}`;
    if (given && !fits(given, wanted))
      return `has ${nameOf(given)} in ${quote(name)}, which must be ${nameOf(wanted)}`;
  }
  return undefined;
}

function findField(
  fields: Fields,
  key: Scalar,
  holder: Node | undefined,
  noun: string,
  { report }: FileContext,
): Field | undefined {
  const name = key.text;
  if (Object.hasOwn(fields, name)) return fields[name];
  const names = Object.keys(fields);
  const known =
    names.length > 0 ? `Its ${noun}s are ${quoteAll(names, 'and')}.` : 'Declare it there, or remove it here.';
  const { advice = known, meant } = suggest(name, () => names, report);
  const fix = meant && !child(holder, meant) ? changeTo(meant, key, report) : undefined;
  report.add('unknown-key', key, `That file has no ${noun} ${quote(name)}. ${advice}`, fix);
  return undefined;
}
