import assert from 'node:assert/strict';
import { symlinkSync, truncateSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { pawl, startPawl } from '../support/pawl';
import { folder, repository, Scratch } from '../support/scratch';
import { PASSING } from './pipelines';

const withSentence = (text) => `stages:\n  - id: a\n    gate:\n      - run: make\n        require: ${text}\n`;
const VAGUE = withSentence('The page shall load properly.');
const IDLE = withSentence('The 🦀 shall walk. # pawl-ignore: ears-vague');
const BUILDKITE = 'steps:\n  - label: Test\n    command: make\n';

describe('pawl validate, looking for pipelines', () => {
  it('searches deeply, past what git ignores, links and the files of other tools', async () => {
    const scratch = repository({
      '.gitignore': 'out/\nlocal.pipeline.yaml\n',
      'a/b/pipeline.yaml': PASSING,
      'a/local.pipeline.yaml': '',
      'out/deep/pipeline.yaml': PASSING,
      'ci/pipeline.yml': Buffer.from(`\ufeff${BUILDKITE}`, 'utf16le'),
    }).write({ 'new.pipeline.yaml': PASSING });
    symlinkSync(scratch.dir, scratch.path('a/loop'));
    const { code, stdout } = await pawl(scratch, 'validate');
    assert.deepEqual([code, stdout], [0, 'Left alone: 1 file for Buildkite.\n✓ 2 pipelines are valid.\n']);
    assert.match((await pawl(scratch, 'validate', 'a')).stdout, /^✓ a.b.pipeline.yaml is valid/);
    assert.match((await pawl(scratch, 'validate', 'out')).stdout, /^✓ out.deep.pipeline.yaml is valid/);
    assert.match(
      (await pawl(scratch, 'validate', '.', 'ci/pipeline.yml')).stdout,
      /^ci.pipeline.yml:1:1: error/,
    );
  });

  it("prints none of the YAML library's debugging output", async () => {
    const env = { LOG_TOKENS: '1', LOG_STREAM: '1' };
    const { stdout } = await startPawl(folder({ 'pipeline.yaml': PASSING }), ['validate'], env).done;
    assert.equal(stdout, '✓ pipeline.yaml is valid.\n');
  });

  it('fails when it finds none', async () => {
    for (const [files, message] of [
      [{}, /no pipeline\.yaml/],
      [{ 'pipeline.yml': BUILDKITE }, /only 1 file for other tools/],
    ]) {
      const { code, json } = await pawl(folder(files), 'validate', '--json');
      assert.deepEqual([code, json.error.code], [1, 'no-pipeline']);
      assert.match(json.error.message, message);
    }
  });

  it('shows a finding in a shared file once', async () => {
    const caller = 'stages: [{ id: a, uses: ../shared.pipeline.yaml }]';
    const scratch = folder({
      'a/pipeline.yaml': caller,
      'b/pipeline.yaml': caller,
      'shared.pipeline.yaml': VAGUE,
    });
    const { json } = await pawl(scratch, 'validate', scratch.path('a'), '.', '--json');
    assert.deepEqual(
      json.diagnostics.map(({ code }) => code),
      ['ears-vague'],
    );
  });

  it('refuses a huge file by its size', async () => {
    const scratch = folder({ 'pipeline.yaml': '' });
    truncateSync(scratch.path('pipeline.yaml'), 2 ** 31 + 1);
    assert.match((await pawl(scratch, 'validate')).stdout, /limit of 4 MiB/);
  });
});

describe('pawl validate, reporting', () => {
  it('fails on a warning only with --strict, and never on a hint', async () => {
    const scratch = folder({
      'warned.yaml': VAGUE,
      'hinted.yaml': 'stages: [{ id: a, gate: [{ run: make }] }]',
    });
    assert.equal((await pawl(scratch, 'validate', 'warned.yaml')).code, 0);
    for (const format of ['pretty', 'json', 'sarif', 'github'])
      assert.equal((await pawl(scratch, 'validate', 'warned.yaml', '--strict', '--format', format)).code, 1);
    const { code, stdout } = await pawl(scratch, 'validate', 'hinted.yaml', '--strict');
    assert.equal(code, 0);
    assert.match(stdout, /with 1 hint/);
  });

  it('shows a fix, and the line as it would be', async () => {
    const { stdout } = await pawl(folder({ 'pipeline.yaml': IDLE }), 'validate');
    assert.deepEqual(stdout.split('\n').slice(3, 5), [
      '   fix: Remove the comment',
      '   +         require: The 🦀 shall walk.',
    ]);
  });

  it("writes annotations from the repository's top, in which text stays text", async () => {
    const scratch = repository({ 'ci/a,b:\n::c%0A.yaml': `"100%0A ##[error] \\e": 1\n${PASSING}` });
    const { stdout } = await pawl(
      new Scratch(scratch.path('ci')),
      'validate',
      'a,b:\n::c%0A.yaml',
      '--format',
      'github',
    );
    const [annotation, ...rest] = stdout.trimEnd().split('\n');
    const [, command, message] = annotation.split('::');
    assert.equal(
      command,
      'error file=ci/a%2Cb%3A%0A%3A%3Ac%250A.yaml,line=1,endLine=1,col=1,endColumn=22,title=pawl unknown-key',
    );
    assert.ok(message.includes('"100%250A # #[error] \\u001b"'), message);
    assert.deepEqual(rest, ['✗ 1 error in a,b:\\n::c%0A.yaml.']);
  });
});

describe('pawl validate, with ShellCheck', () => {
  const finding = {
    file: '0',
    line: 2,
    endLine: 2,
    column: 1,
    endColumn: 3,
    level: 'warning',
    code: 2164,
    message: 'Check cd.',
    fix: null,
  };
  const validate = (script, comment, ...args) => {
    const scratch = folder({
      'pipeline.yaml': `stages:\n  - id: a\n    run: | ${comment}\n      cd x\n      cd y\n`,
      'bin/shellcheck': `#!/bin/sh\n${script}\n`,
    }).executable('bin/shellcheck');
    return startPawl(scratch, ['validate', ...args], { PATH: scratch.path('bin') }).done;
  };

  it('shows its findings, unless a comment silences them', async () => {
    const script = `echo '${JSON.stringify({ comments: [finding] })}'`;
    assert.match((await validate(script, '')).stdout, /SC2164: Check cd\. \[shellcheck\]/);
    assert.equal((await validate(script, '# pawl-ignore: shellcheck')).stdout, '✓ pipeline.yaml is valid.\n');
  });

  it('says when it broke, which fails --strict', async () => {
    const [lax, strict] = [await validate('exit 3', ''), await validate('exit 3', '', '--strict')];
    assert.deepEqual([lax.code, strict.code], [0, 1]);
    assert.match(lax.stderr, /ShellCheck failed/);
  });
});

describe('the findings in a requirements file', () => {
  it('are shown by validate, silenced by a comment, and only counted by plan', async () => {
    const scratch = folder({
      'pipeline.yaml': 'requirements: spec.md\nstages: [{ id: a, gate: [{ ref: all, run: make }] }]\n',
      'spec.md': [
        '### Requirement 1\n\n#### Acceptance Criteria\n',
        '1. THE page SHALL load properly',
        '2. THE page SHALL print properly <!-- pawl-ignore: ears-vague -->',
        '<!-- pawl-ignore: ears-vague -->',
        '3. THE page SHALL close properly',
      ].join('\n'),
    });
    const { diagnostics } = (await pawl(scratch, 'validate', '--json')).json;
    assert.deepEqual(
      diagnostics.map(({ file, line, code }) => [file, line, code]),
      [['spec.md', 5, 'ears-vague']],
    );
    const { stdout, stderr } = await pawl(scratch, 'plan');
    assert.equal(stderr, 'The requirements have 1 warning, which "pawl validate" shows.\n');
    assert.doesNotMatch(stdout, /pawl-ignore/);
  });
});

describe('pawl validate --format sarif', () => {
  // The schema is in JSON Schema's draft 4, which the Ajv that comes with it still reads.
  const beside = createRequire(require.resolve('@microsoft/jest-sarif'));
  const ajv = new (beside('ajv'))({ schemaId: 'auto', format: 'full' });
  ajv.addMetaSchema(beside('ajv/lib/refs/json-schema-draft-04.json'));

  async function runOf(scratch, ...paths) {
    const fits = ajv.compile(beside('./schemas/sarif-2.1.0-rtm.5.json'));
    const { json } = await pawl(scratch, 'validate', ...paths, '--format', 'sarif');
    assert.ok(fits(json), JSON.stringify(fits.errors));
    return json.runs[0];
  }

  it('fits the schema when there is nothing to say', async () => {
    assert.deepEqual((await runOf(folder({ 'pipeline.yaml': PASSING }))).results, []);
  });

  it('names rules, files, columns and fixes', async () => {
    const scratch = folder({ 'a b#é:%/pipeline.yaml': IDLE });
    const outside = folder({ 'x y.yaml': VAGUE }).path('x y.yaml');
    const { tool, results, originalUriBaseIds, columnKind } = await runOf(scratch, '.', outside);
    const places = results.map(({ locations }) => locations[0].physicalLocation);
    assert.deepEqual(
      results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id),
      ['bad-ignore', 'ears-vague'],
    );
    assert.deepEqual(
      places.map(({ artifactLocation: { uri, uriBaseId } }) =>
        fileURLToPath(new URL(uri, originalUriBaseIds[uriBaseId]?.uri)),
      ),
      [scratch.path('a b#é:%/pipeline.yaml'), outside],
    );
    const textAt = ({ startLine, startColumn, endColumn }) =>
      IDLE.split('\n')[startLine - 1].slice(startColumn - 1, endColumn - 1);
    assert.deepEqual([columnKind, textAt(places[0].region)], ['utf16CodeUnits', 'ears-vague']);
    assert.equal(
      textAt(results[0].fixes[0].artifactChanges[0].replacements[0].deletedRegion),
      ' # pawl-ignore: ears-vague',
    );
  });

  it('makes no link or placeholder of text', async () => {
    const { results } = await runOf(folder({ 'pipeline.yaml': `"[a](b) {0}": 1\n${PASSING}` }));
    assert.ok(results[0].message.text.includes('"\\[a\\](b) {{0}}"'), results[0].message.text);
    assert.deepEqual(Object.keys(results[0].message), ['text']);
  });
});
