// The manual's pages, as Markdown reads them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';

export const ROOT = join(__dirname, '..', '..');

const pagesIn = (folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);

export const DOCS = ['docs', 'docs/guides'].flatMap(pagesIn);
export const EXAMPLES = readdirSync(join(ROOT, 'examples'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => `examples/${name}`);
export const PAGES = [
  'README.md',
  ...DOCS,
  ...['examples', ...EXAMPLES, 'extension', 'extension/walkthrough'].flatMap(pagesIn),
];

export const exists = (path) => existsSync(join(ROOT, path));
export const read = (path) => readFileSync(join(ROOT, path), 'utf8');

const tokensOf = (page) => new MarkdownIt({ html: true }).parse(read(page), {});

/** Each fenced block, with the paragraph or heading that leads to it. */
export function blocksOf(page) {
  return tokensOf(page).flatMap(({ type, info, content, map }, at, tokens) =>
    type === 'fence'
      ? { language: info, text: content, lead: tokens[at - 2]?.content ?? '', place: `${page}:${map[0] + 1}` }
      : [],
  );
}

export function linksOf(page) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []);
}

/** The ids that GitHub gives the headings. */
export function anchorsOf(page) {
  return tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ children }) =>
      children
        .map(({ content }) => content)
        .join('')
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
}
