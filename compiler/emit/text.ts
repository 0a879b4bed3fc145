// Scalars as expressions, templates and literal text.
import { notBoolean } from '../expressions/checker';
import { compileExpression, type Typed } from '../expressions/compile';
import { halfClosedAt, inBraces, lookalikesIn, mayHoldLookalike } from '../expressions/lookalikes';
import { type Slot, split, trimmed } from '../expressions/split';
import { BOOL, DYN, fits, nameOf, STRING, type Type } from '../expressions/types';
import type { Span } from '../files/source';
import type { Expression, Template } from '../plan';
import type { Fix, Report } from '../reporting/report';
import { suggest } from '../reporting/scalar-fixes';
import { quote } from '../reporting/wording';
import { parseBoolean } from '../values/scalars';
import { type Edit, editText } from '../yaml/edit';
import { locate } from '../yaml/locate';
import { entries, type Node, type Scalar } from '../yaml/tree';
import { EVERY_INPUT, findStage, inputsRead, type Site } from './draft';

const NOT_JSON = ['bytes', 'uint', 'timestamp', 'duration', 'type'];

export function emitTemplate(node: Scalar, site: Site): Template {
  return typedTemplate(node, site).template;
}

export function emitEnv(node: Node | undefined, site: Site): Record<string, Template> {
  return Object.fromEntries(
    entries(node).map(({ key, value }) => [
      key.text,
      value.kind === 'scalar' ? emitTemplate(value, site) : [],
    ]),
  );
}

/** An expression, with or without `${{ }}`, or else text with expressions in it. */
export function emitValue(node: Scalar, site: Site): { template: Template; type: Type } {
  if (node.text.includes('${{')) return typedTemplate({ ...node, text: node.text.trimEnd() }, site);
  const { expression, type } = emitExpression(node, wholeOf(node), site);
  return { template: [expression], type };
}

/** A boolean expression, with or without `${{ }}`. */
export function emitCondition(node: Scalar, site: Site): Expression {
  const literal = parseBoolean(node.text);
  if (literal !== undefined) return { cel: String(literal) };
  const parts = split(node.text).filter((part) => typeof part !== 'string' || part.trim() !== '');
  const slot = parts.find((part) => typeof part !== 'string');
  if (slot && parts.length > 1 && slot.body) {
    const message = `${quote(node.text)} is text with an expression in it, not a condition. Remove every "\${{" and "}}".`;
    const edits = parts.flatMap((part) => (typeof part === 'string' ? [] : unwrapped(part, node.text)));
    site.report.add('expression-type', node, message, fixOf('Remove the braces', node, edits, site));
    return { cel: node.text };
  }
  const { expression, type } = slot ? emitSlot(node, slot, site) : emitExpression(node, wholeOf(node), site);
  if (!fits(type, BOOL)) {
    const at = locate(site.report.source, node, slot?.body ?? wholeOf(node));
    site.report.add('expression-type', at, notBoolean(expression.source ?? expression.cel, type));
  }
  return expression;
}

/** Text in a place where no expression is evaluated. */
export function emitLiteral(node: Scalar, key: string, report: Report): string {
  return withoutSlots(node, (slot) => {
    const message = `${quote(key)} is fixed before a run starts, so it cannot hold an expression. Write the value itself, or "$\${{" for those characters.`;
    report.add('expression-not-allowed', locate(report.source, node, slot), message);
  });
}

export function hasExpression({ text }: Scalar): boolean {
  return split(text).some((part) => typeof part !== 'string');
}

export function withoutSlots(node: Scalar, refuse: (slot: Slot) => void): string {
  let text = '';
  for (const part of split(node.text)) {
    if (typeof part !== 'string') refuse(part);
    text += typeof part === 'string' ? part : 'x';
  }
  return text;
}

/** Keeps text for the rule that looks for expressions with the wrong braces. */
export function noteText(node: Node | undefined, site: Site, isScript = false): void {
  if (node?.kind === 'scalar' && mayHoldLookalike(node.text)) site.texts.push({ node, site, isScript });
}

export function typedTemplate(node: Scalar, site: Site): { template: Template; type: Type } {
  let type = STRING;
  noteText(node, site);
  const parts = split(node.text);
  const template = parts.map((part) => {
    if (typeof part === 'string') return part;
    const typed = emitSlot(node, part, site);
    if (NOT_JSON.includes(typed.type.kind)) {
      const message = `This is ${nameOf(typed.type)}, which cannot be written as text. Convert it with string(…) or int(…).`;
      site.report.add('expression-type', locate(site.report.source, node, part), message);
    } else if (parts.length === 1) type = typed.type;
    return typed.expression;
  });
  if (site.report.failed) inputsRead(site.file.report).add(EVERY_INPUT);
  return { template, type };
}

function emitSlot(node: Scalar, slot: Slot, site: Site): Typed {
  const half = halfClosedAt(node.text, slot.start);
  if (half) return misbraced(node, half, inBraces(half.body), site);
  if (slot.body && slot.body.start < slot.body.end) return emitExpression(node, slot.body, site);
  const message = slot.body
    ? 'There is no expression between these braces. Write one, or "$${{" for the characters themselves.'
    : 'This "${{" is never closed. Add "}}", or write "$${{" for the characters themselves.';
  site.report.add('expression-syntax', locate(site.report.source, node, slot), message);
  return { expression: { cel: '' }, type: DYN };
}

function misbraced(node: Scalar, { start, end }: Span, text: string, site: Site): Typed {
  site.report.add(
    'expression-syntax',
    locate(site.report.source, node, { start, end }),
    `${quote(node.text.slice(start, end))} has the wrong braces. Write ${text}.`,
    fixOf(`Change to ${quote(text)}`, node, [{ start, end, text }], site),
  );
  inputsRead(site.file.report).add(EVERY_INPUT);
  return { expression: { cel: '' }, type: DYN };
}

function emitExpression(node: Scalar, body: Span, site: Site): Typed {
  const [slip] = mayHoldLookalike(node.text) ? lookalikesIn(node.text) : [];
  // In CEL's own quotes it is only text. Beside more of an expression, it needs no braces at all.
  if (
    slip &&
    !/["']/.test(node.text.slice(0, slip.start)) &&
    body.start <= slip.start &&
    slip.end <= body.end
  ) {
    const isWhole = slip.start === body.start && slip.end === body.end;
    return misbraced(
      node,
      slip,
      isWhole ? inBraces(slip.body) : slip.body.includes(' ') ? `(${slip.body})` : slip.body,
      site,
    );
  }
  const { report, names, stage, list } = site;
  site.expressions.push({ node, body, names, stage, list, report });
  const place = ({ start, end }: Span): Span =>
    locate(report.source, node, { start: body.start + start, end: body.start + end });
  return compileExpression(node.text.slice(body.start, body.end), site.names, {
    problem(code, at, message, text) {
      const span = { start: body.start + at.start, end: body.start + at.end };
      const title = text
        ? `Change to ${quote(text)}`
        : `Remove ${quote(node.text.slice(span.start, span.end))}`;
      report.add(
        code,
        place(at),
        message,
        text === undefined ? undefined : fixOf(title, node, [{ ...span, text }], site),
      );
    },
    suggest: (word, candidates) => suggest(word, candidates, report),
    input: (name) => inputsRead(site.file.report).add(name === true ? EVERY_INPUT : name),
    read: (name) => site.read.add(name),
    use({ stage, output, ofInstance = false, ...at }) {
      const to = findStage(site.list, stage);
      if (to) site.references.push({ from: site.stage, to, output, ofInstance, report, at: () => place(at) });
    },
  });
}

/** The edit that removes a `${{ }}`, adding parentheses unless it holds only a name. */
function unwrapped({ start, end, body }: Slot, text: string): Edit[] {
  const inner = body ? text.slice(body.start, body.end).replaceAll('\n', ' ') : '';
  return [{ start, end, text: /^[\w.-]*$/.test(inner) ? inner : `(${inner})` }];
}

export function fixOf(title: string, node: Scalar, edits: Edit[], { report, file }: Site): Fix {
  // A report other than the file's own is a prompt file's, where edits need no YAML quoting.
  return { title, edits: report === file.report ? editText(report.source, node, edits) : edits };
}

function wholeOf({ text }: Scalar): Span {
  return trimmed(text, { start: 0, end: text.length });
}
