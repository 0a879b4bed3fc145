import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { parse } from 'yaml';
import { compile } from '../../compiler/compile';
import { PRESETS } from '../../compiler/presets';
import { PIPELINE } from '../../compiler/shape/schema';
import { pawl } from '../support/pawl';
import { repository } from '../support/scratch';
import { mappingOf, shownIn, withFreshTables } from './key-tables';
import { anchorsOf, blocksOf, DOCS, EXAMPLES, exists, linksOf, PAGES, read } from './manual';

function targetsOf(page) {
  return linksOf(page)
    .filter((link) => !/^\w+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split('#');
      return { link, anchor, file: path ? posix.join(posix.dirname(page), path) : page };
    });
}

const unlisted = (paths, page) => paths.filter((path) => !targetsOf(page).some(({ file }) => file === path));

describe('the manual', () => {
  it('links only to files and headings that exist', () => {
    const broken = PAGES.flatMap((page) =>
      targetsOf(page)
        .filter(({ file, anchor }) => !exists(file) || (anchor && !anchorsOf(file).includes(anchor)))
        .map(({ link }) => `${page}: ${link}`),
    );
    assert.deepEqual(broken, []);
  });

  it('lists every page and every example', () => {
    assert.deepEqual(unlisted(DOCS, 'docs/README.md'), ['docs/README.md']);
    const first = DOCS.filter((page) => /guides|README/.test(page));
    assert.deepEqual(unlisted(first, 'README.md'), []);
    assert.deepEqual(unlisted(EXAMPLES, 'examples/README.md'), []);
  });

  it('has tables of keys that are as the schema is', () => {
    const stale = DOCS.filter((page) => withFreshTables(read(page)) !== read(page));
    assert.deepEqual(stale, [], 'Run "node scripts/docs.mjs".');
  });

  it('has every key in one of those tables', () => {
    const shown = new Set(DOCS.flatMap((page) => shownIn(read(page))));
    // An input and an output of the pipeline have only keys that an output of a stage has too.
    const fields = PIPELINE.definitions.stageOutput.properties;
    const mappings = new Set([PIPELINE]);
    for (const { title, properties } of mappings) {
      for (const [key, property] of Object.entries(properties)) {
        const listed = ['field', 'pipeline output'].includes(title) ? fields[key] : property;
        assert.ok(shown.has(listed), `No table has "${key}" of ${title}.`);
        mappings.add(mappingOf(property) ?? PIPELINE);
      }
    }
  });

  it('gives the command of every preset', () => {
    const page = read('docs/agents.md').replace(/ +/g, ' ');
    for (const [name, { command }] of Object.entries(PRESETS)) {
      assert.ok(page.includes(`| \`${name}\` | \`${command.join(' ')}\` |`), name);
    }
  });

  it("lists the journal's events", () => {
    const names = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, name]) => name))].sort();
    const [table] = /^\| About .*?\n\n/ms.exec(read('docs/formats.md'));
    assert.deepEqual(
      names(table, /`(\w+-[\w-]+)`/g),
      names(read('runtime/core/events.ts'), /type: '(.+?)'/g),
    );
  });
});

function checkPipeline({ text }) {
  const { diagnostics } = compile('pipeline.yaml', () => text);
  assert.deepEqual(
    diagnostics.filter(({ severity }) => severity !== 'hint').map(({ message }) => message),
    [],
  );
}

function checkWorkflow({ text }) {
  const steps = Object.values(parse(text).jobs).flatMap(({ steps }) => steps);
  const ours = steps.find(({ uses }) => uses?.includes('/pawl@'));
  const { inputs } = parse(read('action.yml'));
  for (const input of Object.keys(ours.with)) assert.ok(input in inputs, input);
}

function checkPreCommit({ text }) {
  const offered = parse(read('.pre-commit-hooks.yaml')).map(({ id }) => id);
  for (const { id } of parse(text).repos.flatMap(({ hooks }) => hooks)) assert.ok(offered.includes(id), id);
}

async function checkImportedStage({ text }) {
  const project = repository({
    'package.json': '{ "scripts": { "test": "node --test" } }',
    '.kiro/specs/loans/tasks.md': blocksOf('docs/import.md').find(({ language }) => language === 'markdown')
      .text,
    '.kiro/specs/loans/design.md': '# Design\n',
    '.kiro/specs/loans/requirements.md': [1, 2, 3]
      .map(
        (number) => `### Requirement ${number}\n\n1. The desk shall print a slip.\n2. The desk shall ring.\n`,
      )
      .join('\n'),
  });
  const { code, all } = await pawl(project, 'import', '.kiro/specs/loans');
  assert.equal(code, 0, all);
  const written = project.read('loans.pipeline.yaml');
  assert.ok(written.includes(text.replace(/^(?=.)/gm, '  ')), written);
}

describe("the manual's YAML", () => {
  const KINDS = [
    [/^jobs:/m, checkWorkflow],
    [/^repos:/m, checkPreCommit],
    [/^- id: task-/, checkImportedStage],
  ];
  // These two show mistakes on purpose, and tests of their own hold them to what Pawl says.
  const pages = PAGES.filter((page) => !['docs/tutorial.md', 'docs/rules.md'].includes(page));

  for (const block of pages.flatMap(blocksOf).filter(({ language }) => /^ya?ml$/.test(language))) {
    const [, check = checkPipeline] = KINDS.find(([mark]) => mark.test(block.text)) ?? [];
    it(`is valid at ${block.place}`, () => check(block));
  }
});
