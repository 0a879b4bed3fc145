// An expression's type and its value in the latest run: of the name under the pointer, and of the whole.
import type { Declaration, Draft, WrittenExpression } from '../../compiler/emit/draft';
import { type Parts, partsOf } from '../../compiler/expressions/compile';
import { nameOf, type Type } from '../../compiler/expressions/types';
import { memoizeWeakly } from '../../compiler/memoize';
import { shorten, valueText } from '../../compiler/reporting/wording';
import { child } from '../../compiler/yaml/tree';
import type { ExpressionSite } from '../../runtime/reading/expression-values';
import type { Pipeline } from '../pipeline';
import { isAt, sourceSpan, touches } from './document';
import type { HoverRequest, HoverSection } from './markup';
import { inExpression, sourceOf } from './mentions';

/** One use of an expression. Through aliases or `uses`, the same text may have several. */
interface Use {
  pipeline: Pipeline;
  draft: Draft;
  written: WrittenExpression;
}

const MOST_VALUES = 5;
const MOST_FIELDS = 8;
const LONGEST_VALUE = 500;
const LONGEST_SHORT_VALUE = 80;

export function aboutExpression(request: HoverRequest): HoverSection | undefined {
  const { document, offset, markup } = request;
  const uses = document.pipelines.flatMap((pipeline) =>
    pipeline.model.drafts.flatMap((draft) =>
      draft.expressions
        .filter(({ node, report }) => isAt(sourceSpan(report.source, node), document.file, offset))
        .filter((written) => touches(wholeOf(written), offset))
        .map((written) => ({ pipeline, draft, written })),
    ),
  );
  const written = uses[0]?.written;
  if (!written) return undefined;
  const source = sourceOf(written);
  const whole = partsOf(source, written.names);
  const part = whole.parts.find((each) => touches(inExpression(written, each), offset));
  const heading = (text: string, type: Type): string =>
    `${markup.code(text)}: ${markup.text(describe(type))}`;
  const paragraphs: string[] = [];
  const path = part && source.slice(part.path.start, part.path.end);
  if (part && path && path !== source && (whole.sound || part.type.kind !== 'dyn')) {
    // A path with a name that a macro binds cannot be evaluated on its own.
    const free = !whole.parts.some(({ bound, start }) => bound && touches(part.path, start));
    paragraphs.push(
      heading(path, part.type),
      ...(free ? values(partsOf(path, written.names), uses, request) : []),
    );
  }
  if (whole.sound) paragraphs.push(heading(source, whole.type), ...values(whole, uses, request));
  return paragraphs.length > 0
    ? { at: part ? inExpression(written, part) : wholeOf(written), paragraphs }
    : undefined;
}

function wholeOf(written: WrittenExpression): ReturnType<typeof inExpression> {
  return inExpression(written, { start: 0, end: written.body.end - written.body.start });
}

function values({ expression, sound }: Parts, uses: Use[], { markup, runOf }: HoverRequest): string[] {
  const pipeline = sound ? uses.find((use) => runOf(use.pipeline))?.pipeline : undefined;
  const run = pipeline && runOf(pipeline);
  if (!run) return [];
  const own = uses.filter((use) => use.pipeline === pipeline);
  const found = own
    .slice(0, MOST_VALUES)
    .map((use) => run.valuesOf(expression, standpointOf(use), MOST_VALUES));
  const seen = found.flatMap((each) => each.seen);
  const more = found.reduce((sum, each) => sum + each.more, Math.max(0, own.length - MOST_VALUES));
  const lead = `In run ${markup.text(run.summary.id)}`;
  const [first] = seen;
  if (!first) return [`${lead} it has no value.`];
  const short = JSON.stringify(first.value);
  if (more === 0 && seen.every(({ value }) => JSON.stringify(value) === short)) {
    // One line of Markdown would fold the spaces in a text.
    const fits = short.length <= LONGEST_SHORT_VALUE && !/\s\s/.test(short);
    return fits
      ? [`${lead}: ${markup.code(short)}`]
      : [`${lead}:`, markup.block(shorten(valueText(first.value), LONGEST_VALUE))];
  }
  const left = more + Math.max(0, seen.length - MOST_VALUES);
  const lines = seen
    .slice(0, MOST_VALUES)
    .map(
      ({ stage, value }) =>
        `- ${markup.text(stage ?? '')}: ${markup.code(shorten(JSON.stringify(value), LONGEST_SHORT_VALUE))}`,
    );
  return [`${lead}:`, [...lines, ...(left > 0 ? [`- and ${left} more`] : [])].join('\n')];
}

function standpointOf({ pipeline, draft, written: { stage, list, node, report } }: Use): ExpressionSite {
  const caller = callersOf(pipeline).get(draft) ?? null;
  if (!stage) return { stage: caller, sees: 'inside', ofInstances: true };
  const items = child(stage.node, 'for-each');
  return {
    stage: pathOf(stage, caller),
    sees: list === stage.inside ? 'result' : 'own',
    ofInstances: !(items && report === draft.report && touches(items, node.start)),
  };
}

function describe(type: Type): string {
  const some = (words: string[]): string =>
    words.slice(0, MOST_FIELDS).join(', ') + (words.length > MOST_FIELDS ? ', …' : '');
  if ('options' in type && type.options)
    return `${nameOf(type)}, one of ${some(type.options.map((option) => JSON.stringify(option)))}`;
  if (type.kind === 'list' && type.element.kind !== 'dyn') return `a list, each ${describe(type.element)}`;
  const names = type.kind === 'members' ? [...type.names()] : [];
  return names.length > 0 ? `an object with ${some(names)}` : nameOf(type);
}

// Which stage of a run each part of a pipeline's text stands for.

/** For each draft, the path of the stage that uses its file. Null for the pipeline's own. */
export const callersOf: (pipeline: Pipeline) => Map<Draft, string | null> = memoizeWeakly(({ model }) => {
  const callers = new Map<Draft, string | null>();
  // Drafts come in the order in which their uses are met, depth first.
  function visit(caller: string | null): void {
    const draft = model.drafts[callers.size];
    if (!draft) return;
    callers.set(draft, caller);
    for (const { declaration } of draft.stages)
      if (declaration.used?.shaped && !declaration.inside) visit(pathOf(declaration, caller));
  }
  visit(null);
  return callers;
});

export function pathOf({ id, list: { owner } }: Declaration, caller: string | null): string {
  const outer = owner ? pathOf(owner, caller) : caller;
  return `${outer === null ? '' : `${outer}/`}${id?.text ?? ''}`;
}
