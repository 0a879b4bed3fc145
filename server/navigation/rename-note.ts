// The places that a rename cannot edit and that may depend on the old name, for the user to look at.
import { basename } from 'node:path';
import type { Draft, StageDraft } from '../../compiler/emit/draft';
import { resultsOf } from '../../compiler/expressions/results';
import { split } from '../../compiler/expressions/split';
import type { Source, Span } from '../../compiler/files/source';
import { groupBy } from '../../compiler/group-by';
import { listed, quote } from '../../compiler/reporting/wording';
import { commandsOf } from '../../compiler/shell/commands';
import { locate } from '../../compiler/yaml/locate';
import { child, type Node, type Scalar, scalar, scalars } from '../../compiler/yaml/tree';
import type { Pipeline } from '../pipeline';
import { distinct, fileIn, keyOf, type SourceSpan, sourceSpan } from './document';
import { inExpression, type Mention, type Named, sourceOf, writersOf } from './mentions';
import { outputWrites } from './scripts/output-writes';

/** A word of a command that names a script file, which inherits `$PAWL_OUTPUT`. */
const SCRIPT_FILE =
  /(?:^|[;&|(])\s*(?:\.{1,2}\/|(?:source|\.) )|\.(?:sh|bash|[cm]?[jt]s|py|rb|pl|ps1)(?![\w.])/gm;
/** The most lines to name in one file. */
const MOST = 10;

/** Undefined where the rename's edits are all that is needed. */
export function noteOn(name: string, mentions: Mention[], pipelines: Pipeline[]): string | undefined {
  const declared = distinct(mentions.map(({ named }) => named));
  const renamed = new Set(mentions.map(keyOf));
  const notes: string[] = [];
  const places: SourceSpan[] = [];
  for (const pipeline of pipelines) {
    for (const draft of pipeline.model.drafts) {
      for (const named of declared) {
        places.push(...readsByName(named, draft));
        if (fileIn(draft.report.source) !== fileIn(named.source)) continue;
        if (named.kind === 'agent') notes.push(...noteOnChoice(name, draft));
        const stage = draft.stages.find(({ node }) => declaresOutput(node, named));
        if (!stage) continue;
        const { source } = draft.report;
        for (const words of writersOf(stage.node)) {
          const writes = words.flatMap((word) => outputWrites(word.text).names);
          if (writes.some((each) => each.name === named.name))
            places.push(...otherWrites(named, words, source));
          else notes.push(noteOnCommand(name, stage, words, source));
        }
        places.push(...inPrompt(named, stage, pipeline, source));
      }
    }
  }
  const left = distinct(places).filter((place) => !renamed.has(keyOf(place)));
  if (left.length > 0)
    notes.push(
      `Look at ${linesOf(left)}, where ${quote(declared[0]?.name ?? '')} may still be written or read.`,
    );
  return notes.length > 0 ? [...new Set(notes)].join(' ') : undefined;
}

/** By position, since each pipeline that uses a file has its own nodes for it. */
function declaresOutput(stage: Node, { kind, name, start, end }: Named): boolean {
  const outputs = kind === 'output' ? child(stage, 'outputs') : undefined;
  const key = outputs?.kind === 'mapping' ? outputs.entries.get(name)?.key : undefined;
  return key !== undefined && key.start <= start && end <= key.end;
}

function noteOnCommand(name: string, { stage }: StageDraft, words: Scalar[], source: Source): string {
  const line = linesOf(words.slice(0, 1).map((word) => sourceSpan(source, word)));
  return `The command of ${quote(stage.id)} must now write its output as ${quote(name)}. Change that by hand, from ${line}.`;
}

/** A value that the rename cannot edit, such as an input, may name the agent. */
function noteOnChoice(name: string, { expressions }: Draft): string[] {
  return expressions
    .filter(
      (each) =>
        each.stage &&
        child(each.stage.node, 'agent')?.start === each.node.start &&
        !(each.node.text.trim().startsWith('${{') && resultsOf(sourceOf(each), each.names).complete),
    )
    .map(
      ({ stage }) =>
        `The agent of ${quote(stage?.id?.text ?? '')} comes from an expression, which must now give ${quote(name)} for this one. Change its values by hand.`,
    );
}

/** Beside the writes that are renamed: computed names, script files, and the name in any other role than a variable's. */
function otherWrites({ name }: Named, words: Scalar[], source: Source): SourceSpan[] {
  return words.flatMap((word) => {
    const isAssigned = ({ start, end }: Span): boolean =>
      word.text[end] === '=' && /(?:^|[\n;&|])\s*(?:local |export )?$/.test(word.text.slice(0, start));
    const files = [...word.text.matchAll(SCRIPT_FILE)].map(
      ({ 0: all, index }) => index + all.trimEnd().length - 1,
    );
    return [
      ...[...outputWrites(word.text).unknown, ...files].map((start) => ({ start, end: start + 1 })),
      ...occurrences(name, word.text).filter((span) => !isAssigned(span)),
    ].map((span) => sourceSpan(source, locate(source, word, span)));
  });
}

/** An agent or a person is told the fields anew, but the prose around them may name the old one. */
function inPrompt({ name }: Named, { node }: StageDraft, { model }: Pipeline, source: Source): SourceSpan[] {
  const path = scalar(node, 'prompt-file');
  const file = model.files
    .flatMap(({ prompts }) => [...prompts.values()])
    .find(({ at }) => path && at.has(path))?.file;
  const texts = [
    ...['prompt', 'ask'].map((key) => ({ text: scalar(node, key), source })),
    ...(file ? [{ text: file.text, source: file.report.source }] : []),
  ];
  return texts.flatMap(({ text, source }) => {
    if (!text) return [];
    const slots = split(text.text).filter((part) => typeof part === 'object');
    return occurrences(name, text.text)
      .filter(({ start }) => !slots.some((slot) => slot.start <= start && start < slot.end))
      .map((span) => sourceSpan(source, locate(source, text, span)));
  });
}

/** Where a program gets at a name: it calls `pawl`, reads `$PAWL_STAGE`, or is handed all inputs or outputs at once. */
function readsByName(named: Named, draft: Draft): SourceSpan[] {
  const { source } = draft.report;
  const isOwnFile = fileIn(source) === fileIn(named.source);
  const whole = new RegExp(
    `(?<!\\bin )\\b${named.kind === 'input' ? 'inputs' : '(?:outputs|results)'}\\b(?!\\s*[.[])`,
  );
  const takesWhole = named.kind === 'output' || (named.kind === 'input' && isOwnFile);
  const handed = draft.expressions.filter((each) => takesWhole && whole.test(sourceOf(each)));
  const hint = named.kind === 'stage' ? /\bpawl |PAWL_STAGE/ : /\bpawl /;
  const inScripts = commandsOf(draft).flatMap(({ node }) => {
    const words = scalars(node);
    const reads = handed.length > 0 || hint.test(words.map(({ text }) => text).join(' '));
    return (reads ? words : []).flatMap((word) =>
      occurrences(named.name, word.text).map((span) => sourceSpan(source, locate(source, word, span))),
    );
  });
  // Another stage's outputs are no concern of this rename.
  const concerns = (text: string): boolean =>
    named.kind === 'input' ||
    !text.includes('stages') ||
    draft.stages.some(
      ({ node, stage, declaration: { used } }) =>
        occurrences(stage.id, text).length > 0 &&
        (used
          ? fileIn(used.report.source) === fileIn(named.source)
          : isOwnFile && declaresOutput(node, named)),
    );
  const inExpressions = handed
    .filter((each) => concerns(sourceOf(each)))
    .map((each) => inExpression(each, { start: 0, end: sourceOf(each).length }));
  return [...inScripts, ...inExpressions];
}

/** Where a name stands as a whole word, and not as a shell variable that is read. */
function occurrences(name: string, text: string): Span[] {
  return [...text.matchAll(/\$\{?\w+|\\[nt]|[\w-]+/g)]
    .filter(([word]) => word === name)
    .map(({ index }) => ({ start: index, end: index + name.length }));
}

/** Such as "lines 3 and 7 of pipeline.yaml". */
function linesOf(places: SourceSpan[]): string {
  const files = [...groupBy(places, ({ source }) => fileIn(source))].map(([file, own]) => {
    const lines = [...new Set(own.map((place) => String(place.source.range(place).line)))];
    const shown = lines.length > MOST ? [...lines.slice(0, MOST), `${lines.length - MOST} more`] : lines;
    return `${lines.length > 1 ? 'lines' : 'line'} ${listed(shown, 'and')} of ${basename(file)}`;
  });
  return listed(files, 'and');
}
