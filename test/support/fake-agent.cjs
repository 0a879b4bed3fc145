// An agent that speaks the Agent Client Protocol and does as it is told. `$OUT/NAME.json` has its settings and a
// list of moves for each message that it will get. It notes every request in `$OUT/NAME.heard`.
const { execSync } = require('node:child_process');
const { appendFileSync, existsSync, readFileSync, writeFileSync } = require('node:fs');
const { createInterface } = require('node:readline');

const stem = `${process.env.OUT}/${process.argv[2]}`;
const {
  turns = [],
  faults = {},
  capabilities = { loadSession: true },
  configOptions,
} = JSON.parse(readFileSync(`${stem}.json`, 'utf8'));
const heard = () =>
  existsSync(`${stem}.heard`)
    ? readFileSync(`${stem}.heard`, 'utf8').trimEnd().split('\n').map(JSON.parse)
    : [];
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const flushed = () => new Promise((resolve) => process.stdout.write('', resolve));
const waiting = new Map();
let calls = 0;

async function useTool(update, sessionId, { run, kind = 'execute', ask }) {
  const toolCall = { toolCallId: `${process.pid}-${++calls}`, title: run, kind, rawInput: { command: run } };
  if (ask) {
    const options = ['allow_always', 'allow_once', 'reject_once'].map((each, n) => ({
      kind: each,
      name: each,
      optionId: `o${n}`,
    }));
    send({
      id: toolCall.toolCallId,
      method: 'session/request_permission',
      params: { sessionId, toolCall, options },
    });
    const { outcome } = await new Promise((resolve) => waiting.set(toolCall.toolCallId, resolve));
    if (outcome.optionId !== 'o1') return;
  }
  update({ sessionUpdate: 'tool_call', status: 'in_progress', ...toolCall });
  await flushed();
  execSync(run, { stdio: 'ignore' });
  update({ sessionUpdate: 'tool_call_update', toolCallId: toolCall.toolCallId, status: 'completed' });
  await flushed();
}

async function prompt({ sessionId }) {
  const update = (content) => send({ method: 'session/update', params: { sessionId, update: content } });
  const moves = turns[heard().filter(({ method }) => method === 'session/prompt').length - 1] ?? [];
  for (const move of moves) {
    if (move.say) update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: move.say } });
    if (move.update) update(move.update);
    if (move.cost)
      update({
        sessionUpdate: 'usage_update',
        used: 1,
        size: 9,
        cost: { amount: move.cost, currency: 'USD' },
      });
    if (move.run) await useTool(update, sessionId, move);
    if (move.print) process.stdout.write(`${move.print}\n`);
    if (move.hang) await new Promise(() => {});
    if (move.exit) await flushed().then(() => process.exit(move.exit));
    if (move.error) throw move.error;
    if (move.stop) return { stopReason: move.stop };
  }
  return { stopReason: 'end_turn' };
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: capabilities }),
  'session/new': () => ({ sessionId: `conversation-${heard().length}`, configOptions }),
  'session/resume': () => ({}),
  'session/load'({ sessionId }) {
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'A replay.' } };
    send({ method: 'session/update', params: { sessionId, update } });
    return {};
  },
  'session/set_config_option': () => ({ configOptions }),
  'session/prompt': prompt,
};

writeFileSync(`${stem}.pid`, String(process.pid));
// Like real ones, it does not leave when its input is closed.
if (faults.lingers) setInterval(() => {}, 1000);
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) return waiting.get(id)(result);
  if (method === 'session/cancel') return;
  appendFileSync(`${stem}.heard`, `${JSON.stringify({ method, ...params })}\n`);
  if (faults[method] === 'silence') return;
  try {
    if (faults[method]) throw faults[method];
    send({ id, result: await methods[method](params) });
  } catch ({ code = -32603, message }) {
    send({ id, error: { code, message } });
  }
});
