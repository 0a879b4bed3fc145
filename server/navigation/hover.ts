// Builds a hover from the sections of every topic that applies at the position.

import type { Hover, Position } from 'vscode-languageserver';
import { parseEars } from '../../compiler/ears/parse';
import { GUARD_MODES, writtenMode } from '../../compiler/emit/guard';
import { listSome, shorten } from '../../compiler/reporting/wording';
import { hasKey, resolve } from '../../compiler/shape/schema';
import { child, items, scalar } from '../../compiler/yaml/tree';
import { linesAtComplaint } from '../../runtime/errors/check-output';
import type { LoadedRun } from '../../runtime/reading/detail';
import { cautionText } from '../../runtime/summary';
import { outlineOf } from '../outline';
import type { Pipeline } from '../pipeline';
import { verdictLabel } from '../runs/labels';
import { type Result, resultsOf, worstResult } from '../runs/results';
import { documentAt, fileIn, offsetOf, type Project, rangeOf, sourceSpan, touches } from './document';
import { aboutExpression, callersOf, pathOf } from './hover-expression';
import type { HoverRequest, HoverSection, Markup } from './markup';
import type { Named } from './mentions';
import { mentionsAt, refsAt } from './references';
import { requirementAt, requirementsOf } from './refs';
import { schemaValuesOf, sentencesOf } from './schema-values';

const TOPICS = [aboutKey, aboutGuardMode, aboutExpression, aboutName, aboutRef, aboutSentence, aboutVerdict];

export function hover(
  project: Project,
  uri: string,
  position: Position,
  markup: Markup,
  runOf: HoverRequest['runOf'],
): Hover | null {
  const document = documentAt(project, uri);
  if (!document) return null;
  const request = { document, offset: offsetOf(document.source, position), markup, runOf };
  const sections = TOPICS.flatMap((topic) => topic(request) ?? []);
  if (sections.length === 0) return null;
  const value = sections.map(({ paragraphs }) => paragraphs.filter(Boolean).join('\n\n')).join(markup.rule);
  const at = sections[0]?.at;
  return {
    contents: { kind: markup.kind, value },
    ...(at && { range: rangeOf(sourceSpan(document.source, at)) }),
  };
}

function aboutKey({ document: { yaml }, offset, markup }: HoverRequest): HoverSection | undefined {
  const place =
    yaml && schemaValuesOf(yaml).find(({ key, holder }) => touches(key, offset) && hasKey(holder, key.text));
  const property = place?.holder.properties?.[place.key.text];
  if (!place || !property) return undefined;
  const { description = '', enum: options = [] } = { ...resolve(property), ...property };
  const unsaid = options.some((option) => !description.includes(`\`${option}\``));
  return {
    at: place.key,
    paragraphs: [
      markup.strong(markup.text(place.key.text)),
      markup.docs(description),
      unsaid && `One of ${options.map((option) => markup.code(String(option))).join(', ')}.`,
    ],
  };
}

function aboutGuardMode({ document: { yaml }, offset, markup }: HoverRequest): HoverSection | undefined {
  const place =
    yaml && schemaValuesOf(yaml).find(({ node }) => node.kind === 'scalar' && touches(node, offset));
  if (!place || !hasKey(place.holder, place.key.text)) return undefined;
  const isMode = place.key.text === 'guard' || (place.holder.title === 'guard' && place.key.text === 'mode');
  const mode = isMode && writtenMode(place.node);
  return mode
    ? { at: place.node, paragraphs: [markup.strong(mode), markup.docs(GUARD_MODES[mode])] }
    : undefined;
}

function aboutName({ document, offset, markup }: HoverRequest): HoverSection | undefined {
  const [mention] = mentionsAt(document, offset);
  if (!mention) return undefined;
  const { kind, name, node } = mention.named;
  const facts = factsOf(mention.named).map(([key, value]) => `${key} ${markup.code(value)}`);
  const description = scalar(node, kind === 'stage' ? 'name' : 'description');
  return {
    at: mention,
    paragraphs: [
      [`${kind} ${markup.strong(markup.text(name))}`, ...facts].join(' · '),
      description && markup.text(description.text),
    ],
  };
}

function factsOf({ kind, node }: Named): [key: string, value: string][] {
  const written = (...keys: string[]): [string, string][] =>
    keys.flatMap((key) => {
      const value = child(node, key);
      return value?.kind === 'scalar' ? [[key, value.text]] : [];
    });
  if (kind === 'stage') return written('uses');
  if (kind === 'agent') return written('use', 'model');
  const type = node.kind === 'scalar' ? node.text : scalar(node, 'type')?.text;
  return [['type', type || 'string'], ...written('default')];
}

// Hovers for refs, sentences and the latest run's verdicts.

const MOST_SENTENCES = 10;
const OUTPUT_LINES = 15;
const LONGEST_OUTPUT_LINE = 200;

const PATTERNS = {
  ubiquitous: 'Ubiquitous requirement',
  event: 'Event-driven requirement',
  state: 'State-driven requirement',
  optional: 'Optional-feature requirement',
  unwanted: 'Unwanted-behaviour requirement',
  complex: 'Complex requirement',
};

const ROLES = {
  scope: 'Scope',
  where: 'Feature',
  while: 'Precondition',
  when: 'Trigger',
  if: 'Trigger',
  system: 'System',
  response: 'Response',
};

function aboutRef({ document, offset, markup }: HoverRequest): HoverSection | undefined {
  const [ref] = refsAt(document, offset);
  const named = ref ? requirementsOf(ref) : [];
  if (!ref || named.length === 0) return undefined;
  const left = named.length - MOST_SENTENCES;
  return {
    at: ref,
    paragraphs: [
      ...named
        .slice(0, MOST_SENTENCES)
        .map(({ id, text }) => `${markup.strong(markup.text(id))} ${markup.text(text)}`),
      `${left > 0 ? `And ${left} more in` : 'From'} ${listSome([...new Set(named.map(({ file }) => markup.code(file)))])}`,
    ],
  };
}

function aboutSentence({ document, offset, markup }: HoverRequest): HoverSection | undefined {
  const { yaml, spec } = document;
  const requirement = spec && requirementAt(spec, offset);
  const written =
    requirement ?? (yaml && sentencesOf(yaml).find((node) => node.text && touches(node, offset)));
  if (!written) return undefined;
  const sentence = parseEars(written.text);
  const id = requirement && `${markup.strong(markup.text(requirement.id))} · `;
  const at = touches(written, offset) ? { at: written } : {};
  if (requirement?.form === 'scenario') return { ...at, paragraphs: [`${id}Scenario`] };
  if (!('clauses' in sentence)) return id ? { ...at, paragraphs: [`${id}In no EARS pattern`] } : undefined;
  const pattern = sentence.kind === 'scenario' ? 'Given, when, then scenario' : PATTERNS[sentence.pattern];
  const clauses = sentence.clauses.map(
    ({ role, start, end }) => `- ${ROLES[role]}: ${markup.text(written.text.slice(start, end))}`,
  );
  return { ...at, paragraphs: [`${id ?? ''}${markup.strong(pattern)}`, clauses.join('\n')] };
}

function aboutVerdict(request: HoverRequest): HoverSection | undefined {
  for (const pipeline of request.document.pipelines) {
    const run = request.runOf(pipeline)?.under(pipeline.plan);
    const section = run && describe(resultsAt(request, pipeline, run), run, request.markup);
    if (section) return section;
  }
  return undefined;
}

function resultsAt({ document, offset }: HoverRequest, pipeline: Pipeline, run: LoadedRun): Result[] {
  const { stages } = outlineOf(pipeline);
  if (document.spec) {
    const { id, text } = requirementAt(document.spec, offset) ?? {};
    const all = id ? [...stages.values()].flatMap((stage) => resultsOf(run, stage).flat()) : [];
    return all.filter(
      (result) => result.ref?.id === id && (result.text === text || result.sign === 'changed'),
    );
  }
  const results = [...callersOf(pipeline)]
    .filter(([{ report }]) => fileIn(report.source) === document.file)
    .flatMap(([draft, caller]) =>
      draft.stages.flatMap(({ declaration, node }) => {
        const index = items(child(node, 'gate')).findIndex((criterion) => touches(criterion, offset));
        const stage = index < 0 ? undefined : stages.get(pathOf(declaration, caller));
        return (stage && resultsOf(run, stage)[index]) ?? [];
      }),
    );
  // On one of several refs, only that one's verdict is meant.
  const ids = new Set(refsAt(document, offset).flatMap((ref) => requirementsOf(ref).map(({ id }) => id)));
  return ids.size > 0 ? results.filter(({ ref }) => ref && ids.has(ref.id)) : results;
}

function describe(results: Result[], run: LoadedRun, markup: Markup): HoverSection | undefined {
  const worst = worstResult(results);
  const label = verdictLabel(results, { short: true });
  if (!worst || !label) return undefined;
  const shown = (text: string): string => markup.text(run.withoutSeals(text));
  const lines = linesAtComplaint(run.withoutSeals(worst.output ?? ''), worst.tests.length > 0, OUTPUT_LINES);
  const output = lines.map((line) => shorten(line, LONGEST_OUTPUT_LINE));
  const single = results.length === 1 || worst.verdict !== 'passed';
  const subject = single ? `, at ${markup.code(run.withoutSeals(worst.stage))}` : '';
  return {
    paragraphs: [
      `${markup.strong(shown(label))} in run ${shown(run.summary.id)}${subject}`,
      single && worst.message !== null && shown(worst.message),
      ...results
        .flatMap(({ cautions = [] }) => cautions)
        .slice(0, MOST_SENTENCES)
        .map((caution) => shown(`Caution: ${cautionText(caution)}`)),
      output.length > 0 && markup.block(output.join('\n')),
    ],
  };
}
