// Reads reports back as the programs that show them would.
import assert from 'node:assert/strict';
import MarkdownIt from 'markdown-it';
import sax from 'sax';

export const SPEC = `# Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN a customer pays THEN the checkout SHALL charge the card once
2. IF a card is declined THEN the checkout SHALL keep the cart
3. WHEN a payment fails THEN the checkout SHALL say why
`;

export async function reportAs(p, format) {
  const result = await p.pawl('report', '--format', format);
  assert.equal(result.code, 0, result.all);
  return result.stdout;
}

/** Each requirement's standing, by its id or else its sentence. */
export function standings({ requirements }) {
  return Object.fromEntries(requirements.map(({ ref, text, standing }) => [ref?.id ?? text, standing]));
}

export const renderer = new MarkdownIt({ html: true, linkify: true });

/** Every token of some Markdown, inline ones included. */
export function tokensOf(markdown) {
  return renderer.parse(markdown, {}).flatMap((token) => token.children ?? [token]);
}

export function shownText(tokens) {
  return tokens.map(({ content }) => content).join('');
}

/** The root of a well-formed document. Sax is lenient about characters that XML forbids. */
export function parseXml(xml) {
  assert.doesNotMatch(xml, /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/u);
  const parser = sax.parser(true, { strictEntities: true });
  const open = [{ children: [], text: '' }];
  parser.onerror = (error) => assert.fail(error);
  parser.onopentag = ({ name, attributes }) => {
    const element = { tag: name, ...attributes, children: [], text: '' };
    open.at(-1).children.push(element);
    open.push(element);
  };
  parser.onclosetag = () => open.pop();
  parser.ontext = (text) => {
    open.at(-1).text += text;
  };
  parser.write(xml).close();
  return open[0].children[0];
}

/** Each case's result, once the counts have been checked against them. */
export function junitResults(xml) {
  const root = parseXml(xml);
  const resultOf = ({ children }) => children.find(({ tag }) => tag !== 'system-out')?.tag ?? 'passed';
  const all = root.children.flatMap(({ children }) => children);
  for (const [element, cases] of [[root, all], ...root.children.map((suite) => [suite, suite.children])]) {
    const of = (result) => cases.filter((each) => resultOf(each) === result).length;
    assert.deepEqual([element.tests, element.failures, element.errors, element.skipped].map(Number), [
      cases.length,
      of('failure'),
      of('error'),
      of('skipped'),
    ]);
  }
  return Object.fromEntries(all.map((each) => [`${each.classname} > ${each.name}`, resultOf(each)]));
}
