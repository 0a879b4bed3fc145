// Fixtures for agents, prompts and judges, in the form of those in fixtures.ts.
import { type Fixture, near, stage, work } from './fixtures';

const ONE = 'agents: { coder: { use: claude } }\n';
const TWO = 'agents: { coder: { use: claude }, critic: { use: codex } }\n';
const PIPED = 'agents: { coder: { command: [llm], protocol: stdin } }\n';
const ACP: [string, string] = ['stdin', 'acp'];

const prompt = (...lines: string[]) => stage('prompt: Fix it.', ...lines);
const agent = (keys: string) => `agents: { coder: { ${keys} } }\n${prompt()}`;
const server = (keys: string) => agent(`use: claude, mcp: { docs: { ${keys} } }`);
const judged = (name: string) => `gate: [{ require: The code shall build., judge: ${name} }]`;
const later = (first: string) => `${ONE}${first}  - { id: b, run: make, if: 'stages.a.«reply» == ""' }\n`;

export const AGENT_FIXTURES: Record<string, Fixture[]> = {
  'unknown-agent': [
    [stage('«prompt»: Fix it.'), /this file has none/, ONE + prompt()],
    [
      TWO + stage('«prompt»: Fix it.'),
      /"coder" or "critic"/,
      `${TWO}defaults: { agent: critic }\n${prompt(judged('coder'))}`,
    ],
    near(TWO + prompt('agent: «codr»', judged('critic')), /Did you mean "coder"/, 'codr', 'coder'),
    near(
      `${TWO}defaults: { agent: «nobody» }\n${prompt(judged('critic'))}`,
      /"coder" and "critic"/,
      'nobody',
      'coder',
    ),
    near(
      TWO + prompt(`agent: "\${{ attempt > 1 ? '«critc»' : 'coder' }}"`),
      /Did you mean "critic"/,
      'critc',
      'critic',
    ),
    near(
      `inputs: { who: { type: string, enum: [coder, other] } }\n${TWO}${prompt('agent: «${{ inputs.who }}»')}`,
      /can come out as "other"/,
      'other',
      'critic',
    ),
    near(ONE + work(judged('«constructor»')), /no agent "constructor"/, 'constructor', 'coder'),
  ],
  'conflicting-keys': [
    near(agent('use: claude, «command»: [x]'), /beside "use"/, 'use: claude, ', ''),
    near(agent('use: claude, protocol: «stdin»'), /every preset/, ...ACP),
    near(server('command: [x], «url»: u'), /beside "command"/, 'command: [x], ', ''),
    [ONE + prompt('«container»: node'), /on this machine/, work('container: node')],
    [
      `${ONE}${stage('«container»: node', 'stages: [{ id: x, for-each: [p], prompt: Go }]')}`,
      /the stage "x"/,
      stage('container: node', 'stages: [{ id: x, for-each: [p], run: make }]'),
    ],
    [ONE + prompt('«run»: make'), /one kind of work/],
    near(`secrets: KEY\n${agent('use: claude, env: { «KEY»: x }')}`, /is a secret/, 'KEY', 'OTHER'),
  ],
  'missing-key': [
    [
      `agents: { «coder»: { model: m } }\n${prompt()}`,
      /neither "use" nor "command"/,
      agent('use: codex, model: m'),
    ],
    [agent('use: claude, mcp: { «docs»: {} }'), /neither "command" nor "url"/, server('url: u')],
    [ONE + work('gate: [{ «judge»: coder }]'), /rules on a sentence/, ONE + work(judged('coder'))],
  ],
  'no-effect': [
    ...['«model»: m', '«mcp»: { docs: { url: u } }', '«permissions»: { edit: deny }'].map((keys) =>
      near(agent(`command: [llm], protocol: stdin, ${keys}`), /only handed its prompt/, ...ACP),
    ),
    near(PIPED + prompt('«model»: large'), /"coder" has "protocol: stdin"/, ...ACP),
    near(PIPED + prompt('checkpoint: { pause: [after-stage, «after-tools»] }'), /stdin/, ...ACP),
    near(`${PIPED}checkpoint: { pause: «after-model» }\n${prompt()}`, /no stage that can pause/, ...ACP),
    near(ONE + work('«agent»: coder'), /own "prompt"/, 'run', 'prompt'),
    near(ONE + work('«model»: m', judged('coder')), /own "prompt"/, 'run', 'prompt'),
    near(server('url: u, «env»: { A: b }'), /not started/, 'env', 'headers'),
    near(server('command: [x], «headers»: { A: b }'), /no HTTP/, 'headers', 'env'),
    near(ONE + prompt('«shell»: sh'), /no script/, 'shell: sh', 'cwd: src'),
    [
      ONE + stage('«container»: node', judged('coder')),
      /a judge runs on this machine/,
      ONE + work('container: node', judged('coder')),
    ],
  ],
  'bad-value': [
    near(agent('use: «claud»'), /Did you mean "claude"/, 'claud', 'claude'),
    near(agent('use: kiro, permissions: { edit: «no» }'), /"allow", "ask" or "deny"/, ': no', ': deny'),
    near(`budget: { cost: «0» }\n${work()}`, /more than 0/, '0', '0.5'),
    near(`budget: { cost: «-1» }\n${work()}`, /more than 0/, '-1', '1'),
  ],
  'wrong-type': [
    near(`budget: { cost: «$5» }\n${work()}`, /a number/, '$', ''),
    near(agent('command: «my-agent --acp»'), /each argument an item/, 'my-agent --acp', '[my-agent, --acp]'),
    [`agents: { coder: «claude» }\n${prompt()}`, /such as "use"/],
    [`«agents»: [claude]\n${prompt('agent: coder')}`, /a mapping/],
  ],
  'unknown-key': [
    near(agent('«usse»: claude'), /of an agent. Did you mean "use"/, 'usse', 'use'),
    near(agent('use: goose, permissions: { «exec»: allow }'), /"execute"/, 'exec', 'execute'),
  ],
  'bad-program': [near(agent('command: [«my-agent --acp»]'), /its own item\.$/, ' --', ', --')],
  'reserved-variable': [near(agent('use: claude, env: { «PAWL_STAGE»: x }'), /itself/, 'PAWL_', '')],
  'expression-name': [
    near(later(work()), /no "prompt"/, 'run', 'prompt'),
    near(later(prompt('for-each: [p]')), /each instance/, 'for-each: [p]', 'repeat: { until: true, max: 1 }'),
    near(agent('command: [x, "${{ «item» }}"]'), /cannot be read here/, 'item', 'run.id'),
  ],
  'expression-not-allowed': [
    [agent('use: claude, model: "«${{ run.id }}»"'), /"model" is fixed/],
    [ONE + stage('prompt-file: «${{ run.id }}».md'), /"prompt-file" is fixed/],
  ],
  'cut-text': [near(ONE + stage('prompt: Fix issue «#42»'), /comment/, '#', '')],
};
