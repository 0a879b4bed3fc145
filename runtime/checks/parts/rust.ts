// The tests inside a Rust source file.

import { examplesPart, rustExamples } from './doc-examples';
import type { Format } from './format';
import { type Container, type Layout, type RangePart, rangeFormat } from './ranges';
import { type Lexicon, plain, rangeOf, split, type Token, tokenize } from './tokens';

const RUST: Lexicon = {
  comment: /\/\/.*|\/\*(?:\/\*[\s\S]*?\*\/|(?!\/\*)[\s\S])*?\*\//,
  literal: /[bc]?r(#*)"[\s\S]*?"\1|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'(?:\\.[^'\n]*|[^'\\]|[\ud800-\udbff].)'/,
};

const TEST = /# \[(?:\w+ : : )*(?:test|rstest|test_case|quickcheck|\w+_test)\b/;
const ONLY_IN_TESTS = /# \[cfg \((?:test\)|all \((?:[^()]*, )?test\b)/;
const NAMED =
  /^(?:pub (?:\(.*?\) )?)?(?:(?:async|unsafe|const) )*(fn|mod|use|struct|enum|trait|type|const|static|macro_rules) (?:! )?(\w*)/;

const STANDARD_ASSERTION = /^(debug_)?assert(_eq|_ne)?$/;

/** An item ends with `;` or a block, and an inner attribute with its bracket. */
function itemsOf(tokens: Token[]): Token[][] {
  return split(tokens, ({ text }, before) => {
    const last = before.at(-1)?.text;
    if (last === '{') return /^[\w#]/.test(text) && text !== 'else' && text !== 'as';
    return last === ';' || (before.length === 3 && before[0]?.text === '#' && before[1]?.text === '!');
  });
}

function collect(
  text: string,
  tokens: Token[],
  containers: Container[],
  inTests: boolean,
  layout: Layout,
): void {
  const scope = containers.at(-1)?.id ?? '';
  for (const item of itemsOf(tokens)) {
    let count = 0;
    while (item[count]?.text === '#' && item[count + 1]?.text === '[') count += 2;
    const attributes = plain(item.slice(0, count));
    const body = item.at(-1);
    const head = plain(item.slice(count, -1));
    const [, word, name = ''] = NAMED.exec(`${head} `) ?? [];
    const add = (key: string, kind: RangePart['kind'], rest?: Partial<RangePart>): void => {
      const value = kind || word === 'fn' ? plain(item) : '';
      layout.parts.push({ key: `${scope} ${key}`, kind, value, ...rangeOf(item), containers, ...rest });
    };

    if (word === 'mod' && body?.children) {
      const isTests = inTests || ONLY_IN_TESTS.test(attributes) || /^tests?$/.test(name);
      const { start } = rangeOf(item);
      const id = `${scope}::${name}`;
      const end = item[count]?.start;
      add(`mod ${name}`, isTests ? 'fixture' : undefined, { value: attributes, end, containers: null });
      layout.openings.set(id, body.end - 1);
      const container = { id, open: text.slice(start, body.start + 1), close: '}' };
      collect(text, body.children, [...containers, container], isTests, layout);
    } else if (word === 'fn' && TEST.test(attributes)) add(`fn ${name}`, 'test');
    else if (head === '# !') {
      if (/^# ! \[cfg\b/.test(plain(item)) && inTests) add('#![cfg]', 'configuration');
    } else if (word === 'mod') {
      const isTests = inTests || ONLY_IN_TESTS.test(attributes) || /^tests?$/.test(name);
      if (isTests) add(`mod ${name};`, 'fixture');
    } else if (inTests || ONLY_IN_TESTS.test(attributes)) {
      const where = inTests ? '' : 'cfg(test) ';
      // A new test often needs another name from the same import.
      if (word === 'use')
        add(`${where}use`, 'fixture', {
          value:
            plain(item)
              .match(/\w+|\*/g)
              ?.join('\n') ?? '',
          mayGrow: true,
        });
      else if (word === 'macro_rules' && /^(debug_)?assert|^panic$/.test(name)) add(head, 'configuration');
      else {
        // A helper with the name of a function outside the module hides that from the tests.
        const affects = inTests && word === 'fn' ? [`${containers.at(-2)?.id ?? ''} fn ${name}`] : [];
        add(where + (word ? `${word} ${name}` : head), 'fixture', { affects });
      }
    } else if (word === 'macro_rules' && STANDARD_ASSERTION.test(name)) add(head, 'configuration');
    else if (word === 'fn') add(`fn ${name}`, undefined);
  }
}

/** The doc comments before each item. `from` is where the text that holds the tokens starts. */
function collectExamples(text: string, tokens: Token[], from: number, scope: string, layout: Layout): void {
  let start = from;
  for (const item of itemsOf(tokens)) {
    const range = rangeOf(item);
    const first = item.findIndex((token, at) => token.text !== '#' && item[at - 1]?.text !== '#');
    const head = plain(item.slice(first, -1));
    const [, word, name] = NAMED.exec(`${head} `) ?? [];
    const key = `${scope} ${word ? `${word} ${name}` : head}`;
    if (start === from) {
      const inner = /^(?:.*\r?\n)*[ \t]*\/\/!.*\r?\n/.exec(text.slice(start, range.start))?.[0] ?? '';
      layout.parts.push(examplesPart(scope, rustExamples(inner, '//!'), start, start + inner.length));
      start += inner.length;
    }
    const attributes = plain(item.slice(0, first));
    const body = item.at(-1);
    if (!TEST.test(attributes) && !ONLY_IN_TESTS.test(attributes)) {
      const examples = rustExamples(text.slice(start, range.start), '///');
      layout.parts.push(examplesPart(key, examples, start, range.start));
      if (
        body?.text === '{' &&
        body.children &&
        (/^(mod|trait)$/.test(word ?? '') || /^(unsafe )?impl\b/.test(head))
      )
        collectExamples(text, body.children, body.start + 1, key, layout);
    }
    start = range.end;
  }
}

function layoutOf(text: string): Layout {
  const layout: Layout = { parts: [], openings: new Map([['', text.length]]) };
  const tokens = tokenize(text, RUST);
  collect(text, tokens, [], false, layout);
  collectExamples(text, tokens, 0, '', layout);
  return layout;
}

export const rust: Format = {
  ...rangeFormat(
    layoutOf,
    /#\s*\[[^\]]{0,200}(?:test|quickcheck)|\/\/[/!]\s*```|macro_rules!\s*(?:debug_)?assert/,
  ),
  inSource: true,
};
