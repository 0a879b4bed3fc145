// Semantic tokens for EARS clauses and expressions. They need only the text, so they survive errors.
import type { SemanticTokens, SemanticTokensLegend } from 'vscode-languageserver';
import { parseEars } from '../../compiler/ears/parse';
import { maskNames, STRING_LITERAL, split } from '../../compiler/expressions/split';
import type { Names } from '../../compiler/expressions/types';
import type { Source, Span } from '../../compiler/files/source';
import { evidenceTaking } from '../../compiler/kinds';
import { hasKey } from '../../compiler/shape/schema';
import { inFile } from '../../compiler/specs/markdown';
import { locate } from '../../compiler/yaml/locate';
import { type Document, documentAt, type Project } from './document';
import { schemaValuesOf, sentencesOf } from './schema-values';

/** Standard types, each of which VS Code maps to a TextMate scope for themes that have no rule for it. */
const TYPES = [
  'keyword',
  'parameter',
  'type',
  'string',
  'variable',
  'property',
  'function',
  'number',
  'operator',
] as const;

export const LEGEND: SemanticTokensLegend = { tokenTypes: [...TYPES], tokenModifiers: [] };

interface Token extends Span {
  type: (typeof TYPES)[number];
}

/** The keys whose expressions need no braces. */
const BARE = ['if', 'for-each', 'value', 'until', ...evidenceTaking('expression')];
const KEYWORDS = ['true', 'false', 'null', 'in'];
const VARIABLES = ['inputs', 'stages', 'outputs', 'item', 'index', 'attempt'];
const LEXEME = new RegExp(
  `(${STRING_LITERAL.source})|(\\d\\w*(?:\\.\\d\\w*)?)|([A-Za-z_]\\w*)|[-+*/%<>=!&|?:]+|[^\\w\\s"'+*/%<>=!&|?:-]`,
  'gu',
);

export function semanticTokens(project: Project, uri: string): SemanticTokens | null {
  const document = documentAt(project, uri);
  return document ? { data: encode(tokensOf(document), document.source) } : null;
}

function tokensOf({ source, yaml, spec, isPrompt, pipelines }: Document): Token[] {
  const known = pipelines.flatMap(({ model }) =>
    model.drafts.map(({ expressions }) => expressions[0]?.names.declared),
  );
  const declared = new Set([...new Set(known)].flatMap((names) => [...(names ?? [])]));
  const placed = (tokens: Token[], place: (span: Span) => Span): Token[] =>
    tokens.filter(({ start, end }) => start < end).map((token) => ({ ...place(token), type: token.type }));
  if (!yaml) {
    const clauses = (spec?.written ?? []).flatMap((each) =>
      placed(inSentence(each.text), (at) => inFile(each, at)),
    );
    return [...clauses, ...(isPrompt ? inTemplate(source.text, declared) : [])];
  }
  const expressions = schemaValuesOf(yaml).flatMap(({ key, node, holder, isItem }) => {
    const ours = hasKey(holder, key.text);
    if (node.kind !== 'scalar' || (ours && key.text === 'description')) return [];
    const bare = ours && !isItem && BARE.includes(key.text) && !node.text.includes('${{');
    const tokens = bare ? inExpression(node.text, 0, declared) : inTemplate(node.text, declared);
    return placed(tokens, (at) => locate(source, node, at));
  });
  const clauses = sentencesOf(yaml).flatMap((node) =>
    placed(inSentence(node.text), (at) => locate(source, node, at)),
  );
  return [...expressions, ...clauses];
}

function inSentence(text: string): Token[] {
  const sentence = parseEars(text);
  if (!('clauses' in sentence)) return [];
  const tokens = sentence.clauses.flatMap(({ role, keyword, start, end }, index): Token[] => {
    const type = role === 'system' ? 'type' : role === 'response' ? 'string' : 'parameter';
    const gap = sentence.clauses[index - 1]?.end ?? start;
    const then = gap + text.slice(gap, start).search(/\bthen\b/i);
    const keywords = [
      ...(keyword ? [keyword] : []),
      ...(then >= gap ? [{ start: then, end: then + 4 }] : []),
    ];
    return [...keywords.map(asKeyword), { start, end, type }];
  });
  return sentence.kind === 'requirement' ? [...tokens, asKeyword(sentence.modal)] : tokens;
}

function asKeyword({ start, end }: Span): Token {
  return { start, end, type: 'keyword' };
}

function inTemplate(text: string, declared: Names['declared']): Token[] {
  return split(text).flatMap((slot) => {
    if (typeof slot === 'string' || !slot.body) return [];
    const { start, end, body } = slot;
    const inner = inExpression(text.slice(body.start, body.end), body.start, declared);
    return [asKeyword({ start, end: start + 3 }), ...inner, asKeyword({ start: end - 2, end })];
  });
}

/** Punctuation is an operator too, or it would keep the colour of the YAML string around it. */
function inExpression(text: string, from: number, declared: Names['declared']): Token[] {
  const masked = maskNames(text, declared, VARIABLES);
  return Array.from(masked.matchAll(LEXEME), ({ 0: all, 1: string, 2: number, 3: word, index }) => {
    const end = index + all.length;
    let type: Token['type'] = string ? 'string' : number ? 'number' : 'operator';
    if (word && masked[end] === '(') type = 'function';
    else if (word && masked[index - 1] === '.') type = 'property';
    else if (word) type = KEYWORDS.includes(word) ? 'keyword' : 'variable';
    return { start: from + index, end: from + end, type };
  });
}

/** Encodes tokens for LSP: sorted, without overlaps, and split at line ends, so that every editor can take them. */
function encode(tokens: Token[], source: Source): number[] {
  const data: number[] = [];
  let [done, lastLine, lastColumn] = [0, 1, 1];
  for (const { start, end, type } of tokens.sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    done = end;
    for (const { 0: piece, index } of source.slice({ start, end }).matchAll(/\S[^\r\n]*/g)) {
      const { line, column } = source.range({ start: start + index, end: 0 });
      const indent = column - (line === lastLine ? lastColumn : 1);
      data.push(line - lastLine, indent, piece.trimEnd().length, TYPES.indexOf(type), 0);
      [lastLine, lastColumn] = [line, column];
    }
  }
  return data;
}
