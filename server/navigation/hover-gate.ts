// Hovers for refs, sentences and the latest run's verdicts.
import { parseEars } from '../../compiler/ears/parse';
import { shorten } from '../../compiler/reporting/wording';
import { child, items } from '../../compiler/yaml/tree';
import type { LoadedRun } from '../../runtime/reading/detail';
import { outlineOf } from '../outline';
import type { Pipeline } from '../pipeline';
import { verdictLabel } from '../runs/labels';
import { type Result, resultsOf, worstResult } from '../runs/results';
import { fileIn, touches } from './document';
import type { HoverRequest, HoverSection, Markup } from './markup';
import { refsAt } from './references';
import { requirementAt, requirementsOf } from './refs';
import { sentencesOf } from './schema-values';
import { callersOf, pathOf } from './stage-paths';

const MOST_SENTENCES = 10;
const LAST_LINES = 15;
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

export function aboutRef({ document, offset, markup }: HoverRequest): HoverSection | undefined {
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
      `${left > 0 ? `And ${left} more in` : 'From'} ${markup.code(ref.spec.pinned.file)}`,
    ],
  };
}

export function aboutSentence({ document, offset, markup }: HoverRequest): HoverSection | undefined {
  const { yaml, spec } = document;
  const requirement = spec && requirementAt(spec, offset);
  const written =
    requirement ?? (yaml && sentencesOf(yaml).find((node) => node.text && touches(node, offset)));
  if (!written) return undefined;
  const sentence = parseEars(written.text);
  const id = requirement && `${markup.strong(markup.text(requirement.id))} · `;
  const at = touches(written, offset) ? { at: written } : {};
  if (!('clauses' in sentence)) return id ? { ...at, paragraphs: [`${id}In no EARS pattern`] } : undefined;
  const pattern = sentence.kind === 'scenario' ? 'Given, when, then scenario' : PATTERNS[sentence.pattern];
  const clauses = sentence.clauses.map(
    ({ role, start, end }) => `- ${ROLES[role]}: ${markup.text(written.text.slice(start, end))}`,
  );
  return { ...at, paragraphs: [`${id ?? ''}${markup.strong(pattern)}`, clauses.join('\n')] };
}

export function aboutVerdict(request: HoverRequest): HoverSection | undefined {
  for (const pipeline of request.document.pipelines) {
    const run = request.runOf(pipeline);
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
    return all.filter((result) => result.ref?.id === id && result.text === text);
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
  const label = verdictLabel(results.map((result) => ({ ...result, message: null })));
  if (!worst || !label) return undefined;
  const shown = (text: string): string => markup.text(run.withoutSeals(text));
  const lines = run
    .withoutSeals(worst.output ?? '')
    .trimEnd()
    .split('\n');
  const output = lines.slice(-LAST_LINES).map((line) => shorten(line, LONGEST_OUTPUT_LINE));
  const single = results.length === 1 || worst.verdict !== 'passed';
  const subject = single ? `, at ${markup.code(run.withoutSeals(worst.stage))}` : '';
  return {
    paragraphs: [
      `${markup.strong(shown(label))} in run ${shown(run.summary.id)}${subject}`,
      single && worst.message !== null && shown(worst.message),
      output.join('') !== '' &&
        markup.block([...(lines.length > LAST_LINES ? ['…'] : []), ...output].join('\n')),
    ],
  };
}
