// Gives a stage, an input, an output or an agent a new name, in every file that names it.
import { basename, resolve } from 'node:path';
import type { Position, Range, TextEdit } from 'vscode-languageserver';
import type { Diagnostic, Result } from '../../compiler/diagnostic';
import { applyEdits } from '../../compiler/files/source';
import { groupBy } from '../../compiler/group-by';
import { evidenceTaking } from '../../compiler/kinds';
import { quote } from '../../compiler/reporting/wording';
import { resolve as resolveSchema } from '../../compiler/shape/schema';
import { badText } from '../../compiler/shape/value-errors';
import { analyse, type Pipeline } from '../pipeline';
import {
  distinct,
  documentAt,
  fileIn,
  keyOf,
  offsetOf,
  type Project,
  rangeOf,
  type SourceSpan,
  sourceSpan,
} from './document';
import { type Kind, type Mention, mentionsOf } from './mentions';
import { mentionsAt, pipelinesWith } from './references';
import { noteOn } from './rename-note';
import { schemaValuesOf } from './schema-values';

export interface Renaming {
  changes: Record<string, TextEdit[]>;
  /** What is left for the person to do. */
  note: string | undefined;
}

const SPELLINGS: Record<Kind, string> = { stage: 'id', input: 'name', output: 'name', agent: 'label' };

/** Null where there is nothing to rename. */
export function prepareRename(
  project: Project,
  uri: string,
  position: Position,
): { range: Range; placeholder: string } | null {
  const found = mentionAt(project, uri, position);
  return found ? { range: rangeOf(found), placeholder: found.named.name } : null;
}

export function rename(
  project: Project,
  uri: string,
  position: Position,
  name: string,
): Result<Renaming> | null {
  const found = mentionAt(project, uri, position);
  if (!found) return null;
  if (name === found.named.name) return { ok: true, value: { changes: {}, note: undefined } };
  const { mentions, pipelines } = boundTo(project, found);
  const spans = distinct(mentions);
  const message =
    faultOf(name, mentions) ??
    hidden(project, found.named.name, spans, pipelines) ??
    renameProblem(name, spans, pipelines);
  if (message) return { ok: false, message };
  const changes: Renaming['changes'] = {};
  for (const span of spans) {
    const target = project.uriOf(fileIn(span.source));
    changes[target] ??= [];
    changes[target].push({ range: rangeOf(span), newText: name });
  }
  return {
    ok: true,
    value: { changes, note: noteOn(name, mentions, pipelines) },
  };
}

function mentionAt(project: Project, uri: string, position: Position): Mention | undefined {
  const document = documentAt(project, uri);
  return document && mentionsAt(document, offsetOf(document.source, position))[0];
}

/** All the mentions that must change together. Where shared text names two things, both are renamed. */
function boundTo(project: Project, first: Mention): { mentions: Mention[]; pipelines: Pipeline[] } {
  let mentions = [first];
  let keys = new Set<string>();
  let pipelines: Pipeline[] = [];
  for (;;) {
    const spans = mentions.flatMap((mention) => [mention, mention.named]);
    const grown = new Set(spans.map(keyOf));
    if (grown.size === keys.size) return { mentions, pipelines };
    keys = grown;
    pipelines = pipelinesWith(project, spans);
    mentions = pipelines
      .flatMap(mentionsOf)
      .filter((each) => grown.has(keyOf(each)) || grown.has(keyOf(each.named)));
  }
}

function faultOf(name: string, mentions: Mention[]): string | undefined {
  for (const { named } of mentions) {
    const spelling = resolveSchema({ $ref: `#/definitions/${SPELLINGS[named.kind]}` });
    if (!new RegExp(spelling.pattern ?? '').test(name)) return badText(name, spelling);
    if (named.beside.has(name))
      return `The name ${quote(name)} is taken by another ${named.kind} beside the one on ${lineOf(named)}. Choose another.`;
  }
  return undefined;
}

/** Refuses a rename if an error may hide a mention, which would keep the old name. */
function hidden(
  project: Project,
  old: string,
  spans: SourceSpan[],
  pipelines: Pipeline[],
): string | undefined {
  const names = [...new Set(spans.map(({ source }) => basename(source.file)))];
  // The `uses` of a file that does not parse are unknown, so its text is searched instead.
  const callers = project
    .all()
    .flatMap(({ model }) => model.files)
    .filter(
      ({ shaped, report }) =>
        !shaped &&
        report.source.text.includes(old) &&
        names.some((each) => report.source.text.includes(each)),
    );
  const unread = (found: Diagnostic, text = ''): boolean =>
    ['expression-syntax', 'needs-quotes'].includes(found.code) &&
    (text.split(/\r\n?|\n/)[found.line - 1] ?? '').includes(old);
  const [first] = [
    ...callers.flatMap(({ report }) => report.diagnostics()),
    ...pipelines.flatMap(({ diagnostics, sources }) =>
      diagnostics.filter((each) => unread(each, sources.get(each.file))),
    ),
  ];
  return (
    first &&
    `An error on line ${first.line} of ${basename(first.file)} may hide a use of ${quote(old)}. Mend that first.`
  );
}

// Checks that a rename is safe, by compiling renamed copies of the files.

/** The keys under which a whole value is a name, or is only shown to people. */
const HARMLESS = ['id', 'needs', 'agent', 'name', 'description', ...evidenceTaking('agent')];

/** Why the name cannot be written at these spans, if it cannot. The spans must be in order. */
function renameProblem(name: string, spans: SourceSpan[], pipelines: Pipeline[]): string | undefined {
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

function lineOf(span: SourceSpan): string {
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
