import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compile } from '../compiler/compile';

const root = join(__dirname, '..');
const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
  ...readdirSync(join(root, 'examples')).map((name) => `examples/${name}/README.md`),
];
const read = (page) => readFileSync(join(root, page), 'utf8');
const anchors = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe('the docs', () => {
  it('link only to files and headings that exist', () => {
    const broken = pages.flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return existsSync(join(root, target)) && (!anchor || anchors(read(target)).includes(anchor))
          ? []
          : `${page}: ${link}`;
      }),
    );
    assert.deepEqual(broken, []);
  });

  it('show only pipelines that compile', () => {
    const blocks = pages.flatMap((page) =>
      [...read(page).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => ({ page, text })),
    );
    const whole = blocks.filter(({ text }) => /^stages:/m.test(text) && !/\b(uses|prompt-file):/.test(text));
    assert.ok(whole.length > 4);
    const errors = whole.flatMap(({ page, text }) =>
      compile('pipeline.yaml', () => text)
        .diagnostics.filter(({ severity }) => severity === 'error')
        .map(({ message }) => `${page}: ${message}`),
    );
    assert.deepEqual(errors, []);
  });
});
