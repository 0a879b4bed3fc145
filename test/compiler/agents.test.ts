import assert from 'node:assert/strict';
import Ajv from 'ajv';
import { compile } from '../../compiler/compile';
import { PRESETS } from '../../compiler/presets';
import pipelineSchema from '../../schema/pipeline.schema.json';
import planSchema from '../../schema/plan.schema.json';
import { stage } from './fixtures';
import { planOf } from './support';

const ONE = 'agents: { coder: { use: claude } }\n';
const FROM_FILE = ONE + stage('prompt-file: task.md');
const fits = new Ajv({ allowUnionTypes: true }).compile(planSchema);

function stagesOf(text) {
  const plan = planOf(text);
  assert.ok(fits(plan), JSON.stringify(fits.errors));
  return JSON.parse(JSON.stringify(plan.stages));
}

function compileFiles(files) {
  const result = compile('/p/pipeline.yaml', (path) => {
    const text = files[path.slice('/p/'.length)];
    if (text === undefined) throw Object.assign(new Error('missing'), { code: 'ENOENT' });
    return text;
  });
  const found = result.diagnostics.map(({ file, line, column, code }) => `${file}:${line}:${column} ${code}`);
  return { ...result, found, stages: JSON.parse(JSON.stringify(result.plan?.stages ?? [])) };
}

describe('agents in a plan', () => {
  it('are written out in full, with the default permissions', () => {
    const [{ work }] = stagesOf(`
agents:
  coder:
    command: [my-agent, "\${{ run.id }}"]
    model: small
    env: { PORT: 080 }
    mcp:
      docs: { command: [serve, 1], env: { A: b } }
      web: { url: "https://example.com", headers: { X-Run: "\${{ run.id }}" } }
    permissions: { execute: allow, edit: deny }
${stage('prompt: Fix it.')}`);
    assert.deepEqual(work, {
      kind: 'prompt',
      text: ['Fix it.'],
      readsFeedback: false,
      agent: {
        name: 'coder',
        preset: null,
        command: [['my-agent'], [{ cel: 'run.id' }]],
        protocol: 'acp',
        waitMs: 0,
        fallback: null,
        model: 'small',
        env: { PORT: ['080'] },
        mcp: {
          docs: { command: [['serve'], ['1']], env: { A: ['b'] } },
          web: { url: ['https://example.com'], headers: { 'X-Run': [{ cel: 'run.id' }] } },
        },
        permissions: {
          read: 'allow',
          search: 'allow',
          think: 'allow',
          edit: 'deny',
          execute: 'allow',
          delete: 'ask',
          move: 'ask',
          fetch: 'ask',
          switch_mode: 'ask',
          other: 'ask',
        },
      },
    });
  });

  it('have the presets that the schemas list', () => {
    assert.deepEqual(pipelineSchema.definitions.agent.properties.use.enum, Object.keys(PRESETS));
    assert.deepEqual(planSchema.definitions.agent.properties.preset.enum, [...Object.keys(PRESETS), null]);
  });

  it("take the stage's model, by a flag for gemini and through the protocol for the rest", () => {
    const [a, b, c] = stagesOf(`
agents: { g: { use: gemini, model: small }, o: { use: opencode, model: small } }
defaults: { agent: g }
stages:
  - { id: a, prompt: Go }
  - { id: b, prompt: Go, model: large, gate: [{ require: It shall work., judge: g }] }
  - { id: c, prompt: Go, model: large, agent: o }
`);
    assert.deepEqual(
      [a.work, b.work, b.gate[0].evidence, c.work].map(({ agent }) => [agent.command.join(' '), agent.model]),
      [
        ['gemini --acp -m small', null],
        ['gemini --acp -m large', null],
        ['gemini --acp -m small', null],
        ['opencode acp', 'large'],
      ],
    );
  });

  it('read feedback only where the prompt itself names it', () => {
    const reads = (...lines) => stagesOf(ONE + stage(...lines))[0].work.readsFeedback;
    assert.equal(reads('prompt: Mend ${{ feedback }}'), true);
    assert.equal(reads('prompt: Ask for feedback', 'env: { WHY: "${{ feedback }}" }'), false);
    assert.equal(reads('prompt: ${{ [1].map(feedback, feedback) }}'), false);
  });

  it('inherit what a command does, and a judge what a check does', () => {
    const [group] = stagesOf(`${ONE}
defaults: { retry: 3, timeout: 1m, protect: test }
stages:
  - id: g
    protect: docs
    stages:
      - id: a
        prompt: Go
        effect: idempotent
        secrets: KEY
        checkpoint: { pause: after-tools }
        gate: [{ require: It shall work., judge: coder }, { require: It shall last., judge: coder, timeout: 2s }]
      - { id: b, cwd: src, env: { A: b }, timeout: 3s, gate: [{ require: It shall work., judge: coder }] }
`);
    const [a, b] = group.work.stages;
    assert.deepEqual(
      [a.retry.attempts, a.timeoutMs, a.protect, a.effect, a.secrets, a.pause],
      [3, 60_000, ['test', 'docs'], 'idempotent', ['KEY'], ['after-tools']],
    );
    assert.deepEqual(
      [...a.gate, ...b.gate].map(({ timeoutMs }) => timeoutMs),
      [60_000, 2000, 3000],
    );
  });

  it('have a budget of cost', () => {
    assert.deepEqual(planOf(`budget: { cost: 2.50 }\n${stage('run: x')}`).budget, {
      timeMs: null,
      cost: 2.5,
    });
  });

  it("are each file's own", () => {
    const caller = (...lines) => `${ONE}${stage('uses: sub/a.yaml', ...lines)}  - { id: b, prompt: Go }\n`;
    const used = { 'sub/a.yaml': FROM_FILE.replace('claude', 'codex'), 'sub/task.md': 'Go' };
    const [{ work }] = compileFiles({ 'pipeline.yaml': caller(), ...used }).stages[0].work.stages;
    assert.deepEqual([work.agent.preset, work.text], ['codex', ['Go']]);
    assert.deepEqual(compileFiles({ 'pipeline.yaml': caller(), 'sub/a.yaml': stage('prompt: Go') }).found, [
      '/p/pipeline.yaml:4:11 bad-uses',
      '/p/sub/a.yaml:3:5 unknown-agent',
    ]);
    assert.deepEqual(compileFiles({ 'pipeline.yaml': caller('container: node'), ...used }).found, [
      '/p/pipeline.yaml:5:5 conflicting-keys',
    ]);
  });
});

describe('a prompt in a file', () => {
  it('is a source, and is read the same however it was saved', () => {
    const text = 'Mend this:\n${{ feedback }}\n$${{ stays }}\n';
    const saved = `\ufeff${text.replaceAll('\n', '\r\n')}`;
    for (const content of [text, saved, Buffer.from(saved, 'utf16le')]) {
      const { stages, sources } = compileFiles({ 'pipeline.yaml': FROM_FILE, 'task.md': content });
      assert.deepEqual(stages[0].work.text, ['Mend this:\n', { cel: 'feedback' }, '\n${{ stays }}\n']);
      assert.equal(stages[0].work.readsFeedback, true);
      assert.deepEqual([...sources.keys()], ['/p/pipeline.yaml', '/p/task.md']);
    }
  });

  it('has its mistakes shown in it, and marked in the pipeline', () => {
    const { found, plan } = compileFiles({
      'pipeline.yaml': `${ONE}stages:
  - { id: z, run: x, if: run.id == "", outputs: { n: number } }
  - { id: a, prompt-file: task.md }
  - { id: b, run: x }
`,
      'task.md': 'Go\r\n${{ nope }}\r\n${{ stages.b.status }}\r\n${{ stages.z.outputs.n }}',
    });
    assert.equal(plan, null);
    assert.deepEqual(
      found.map((line) => line.replace(/:\d+ /, ' ')),
      [
        '/p/pipeline.yaml:4 bad-prompt-file',
        '/p/task.md:2 expression-name',
        '/p/task.md:3 unfinished-stage',
        '/p/task.md:4 missing-default',
      ],
    );
  });

  it('must be there, and hold text', () => {
    const marked = '/p/pipeline.yaml:4:18 bad-prompt-file';
    const missing = compileFiles({ 'pipeline.yaml': FROM_FILE });
    assert.deepEqual(missing.found, [marked]);
    assert.match(missing.diagnostics[0].message, /no such file.*relative to this file's folder/);
    const large = compileFiles({ 'pipeline.yaml': FROM_FILE, 'task.md': 'x'.repeat(4 * 2 ** 20 + 1) });
    assert.match(large.diagnostics[0].message, /limit of 4 MiB. Split it into several files.$/);
    for (const [content, code] of [
      [' \n', 'empty-file'],
      ['\0', 'encoding'],
    ])
      assert.deepEqual(compileFiles({ 'pipeline.yaml': FROM_FILE, 'task.md': content }).found, [
        marked,
        `/p/task.md:1:1 ${code}`,
      ]);
  });

  it('counts towards the limit each time it is used', () => {
    const stages = Array.from({ length: 30 }, (_, n) => `  - { id: s${n}, prompt-file: task.md }\n`);
    const { found } = compileFiles({
      'pipeline.yaml': `${ONE}stages:\n${stages.join('')}`,
      'task.md': 'x'.repeat(4_000_000),
    });
    assert.deepEqual(found, ['/p/pipeline.yaml:1:1 limit']);
  });
});
