// The test blocks of build files that are programs: Gradle's and Vite's.

import type { Format } from './format';
import { type Container, type Layout, rangeFormat } from './ranges';
import { type Lexicon, plain, rangeOf, split, type Token, tokenize } from './tokens';

const LEXICON: Lexicon = {
  comment: /\/\/.*|\/\*[\s\S]*?\*\//,
  literal:
    /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[\s\S]|[^`\\])*`|(?<=[(,:=~[] ?)\/(?:\\.|[^/\\\n])+\//,
};

/** The names of tasks and extensions that test or lint, and the key that leaves tasks out. */
const CHECK =
  /\b(?:tests?|Test|check|testing|testOptions|[a-z]\w*Test|(?:checkstyle|spotbugs|pmd|detekt|ktlint|spotless|jacoco|lint)\w*|excludedTaskNames|taskGraph)\b/;
const HOLDS_CHECKS = /^(?:allprojects|subprojects|tasks|android|sourceSets|afterEvaluate|project \(.*\))$/;
const NO_CHECK =
  /^(?:import|apply|include|def|val|var|group|version|description|rootProject|dependencies|plugins)\b/;
const NEW_TASK = /^task |^tasks \. (?:register|create)\b/;

function collectGradle(text: string, tokens: Token[], containers: Container[], layout: Layout): void {
  const statements = split(
    tokens,
    (token, before) =>
      before.at(-1)?.text === ';' ||
      (token.startsLine && !/^([.{?]|else)$/.test(token.text) && !/^[=,.+]$/.test(before.at(-1)?.text ?? '')),
  );
  for (const statement of statements) {
    const cut = statement.findIndex((token) => token.text === '{' || token.text === '=');
    const head = plain(cut < 0 ? statement : statement.slice(0, cut));
    const id = `${containers.at(-1)?.id ?? ''}/${head}`;
    const block = statement[cut];
    const range = rangeOf(statement);
    const value = plain(statement);
    if (block?.children && HOLDS_CHECKS.test(head)) {
      layout.openings.set(id, block.end - 1);
      const container = { id, open: text.slice(range.start, block.start + 1), close: '}' };
      collectGradle(text, block.children, [...containers, container], layout);
    } else if (
      !NO_CHECK.test(head) &&
      (CHECK.test(head) || (/^tasks\b/.test(head) && /\b(enabled|onlyIf)\b/.test(value) && CHECK.test(value)))
    )
      layout.parts.push({
        key: id,
        kind: NEW_TASK.test(head) ? 'script' : 'configuration',
        value,
        ...range,
        containers,
      });
  }
}

export const gradle: Format = rangeFormat((text) => {
  const layout: Layout = { parts: [], openings: new Map([['', text.length]]) };
  collectGradle(text, tokenize(text, LEXICON), [], layout);
  return layout;
}, CHECK);

function collectVite(tokens: Token[], layout: Layout): void {
  for (const { text, children } of tokens) {
    if (!children) continue;
    const properties = text === '{' ? split(children, (_, before) => before.at(-1)?.text === ',') : [];
    // A bundler's rule has a `test` too, which is a pattern.
    const test = properties.find((each) => /^"?test"?( ,|$| : [^/])/.test(plain(each.slice(0, 3))));
    if (!test) collectVite(children, layout);
    else {
      const value = plain(test);
      const part = { key: 'test', value, ...rangeOf(test), containers: [] };
      layout.parts.push({ ...part, kind: 'configuration', ending: ',' });
    }
  }
}

/** It has no openings: a file that lost its `test` goes back whole. */
export const vite: Format = rangeFormat((text) => {
  const layout: Layout = { parts: [], openings: new Map() };
  collectVite(tokenize(text, LEXICON), layout);
  return layout;
}, /\btest\b/);
