// Checks that a rename is safe, by compiling renamed copies of the files.
import { basename, resolve } from 'node:path';
import type { Diagnostic } from '../../compiler/diagnostic';
import { applyEdits } from '../../compiler/files/source';
import { groupBy } from '../../compiler/group-by';
import { evidenceTaking } from '../../compiler/kinds';
import { quote } from '../../compiler/reporting/wording';
import { analyse, type Pipeline } from '../pipeline';
import { fileIn, keyOf, type SourceSpan, sourceSpan } from './document';
import { mentionsOf } from './mentions';
import { schemaValuesOf } from './schema-values';

/** The keys under which a whole value is a name, or is only shown to people. */
const HARMLESS = ['id', 'needs', 'agent', 'name', 'description', ...evidenceTaking('agent')];

/** Why the name cannot be written at these spans, if it cannot. The spans must be in order. */
export function renameProblem(name: string, spans: SourceSpan[], pipelines: Pipeline[]): string | undefined {
  const byFile = groupBy(spans, ({ source }) => fileIn(source));
  const texts = new Map([...byFile].map(([file, own]) => [file, rewritten(own, name)]));
  for (const before of pipelines) {
    const read: Pipeline['read'] = (path) => texts.get(path) ?? texts.get(resolve(path)) ?? before.read(path);
    const after = analyse(before.uri, before.file, read);
    const problem =
      aliasProblem(before, spans) ??
      shadowingProblem(name, before, after) ??
      compileProblem(name, before, after);
    if (problem) return problem;
  }
  return undefined;
}

export function lineOf(span: SourceSpan): string {
  return `line ${span.source.range(span).line} of ${basename(span.source.file)}`;
}

function rewritten(spans: SourceSpan[], name: string): string {
  const edits = spans.map(({ start, end }) => ({ start, end, text: name }));
  return applyEdits(spans[0]?.source.text ?? '', edits);
}

/** Refuses a name that an alias also uses as another value, as in `id: &name build` with `cwd: *name`. */
function aliasProblem({ model }: Pipeline, spans: SourceSpan[]): string | undefined {
  const old = spans[0]?.source.slice(spans[0]);
  for (const file of model.files) {
    const { source } = file.report;
    const own = spans.filter((span) => fileIn(span.source) === fileIn(source));
    const other = schemaValuesOf(file).find(
      ({ key, node }) =>
        node.kind === 'scalar' &&
        node.text === old &&
        !HARMLESS.includes(key.text) &&
        own.some(({ start }) => node.start <= start && start < node.end),
    );
    if (other)
      return `An alias also makes this name the value of ${quote(other.key.text)} on ${lineOf(sourceSpan(source, other.key))}. Write that value out first.`;
  }
  return undefined;
}

/** Refuses a name that would make a mention refer to another declaration. Mentions are matched by order. */
function shadowingProblem(name: string, before: Pipeline, after: Pipeline): string | undefined {
  const [old, now] = [mentionsOf(before), mentionsOf(after)];
  // If the counts differ, a mention was an error or has become one, so they cannot be matched.
  if (old.length !== now.length) return undefined;
  const [oldRanks, newRanks] = [old, now].map((all) => new Map(all.map((each, rank) => [keyOf(each), rank])));
  for (const [rank, mention] of old.entries()) {
    const { named } = now[rank] ?? mention;
    if (oldRanks?.get(keyOf(mention.named)) === newRanks?.get(keyOf(named))) continue;
    const reason = named.kind === 'stage' ? ', since the nearest stage wins' : '';
    return `With that name, ${quote(name)} on ${lineOf(mention)} would mean the ${named.kind} on ${lineOf(named)}${reason}. Choose another.`;
  }
  return undefined;
}

/** Refuses a name that causes a new error. Errors are matched by code and line, as a rename moves no line. */
function compileProblem(name: string, before: Pipeline, after: Pipeline): string | undefined {
  const stamp = ({ file, line, code }: Diagnostic): string => `${code} ${line} ${file}`;
  const known = new Set(before.diagnostics.map(stamp));
  const fresh = after.diagnostics.filter((each) => each.severity === 'error' && !known.has(stamp(each)));
  const first = fresh.find(({ code }) => code !== 'bad-uses' && code !== 'bad-prompt-file') ?? fresh[0];
  return (
    first &&
    `The name ${quote(name)} would break line ${first.line} of ${basename(first.file)}: ${first.message}`
  );
}
