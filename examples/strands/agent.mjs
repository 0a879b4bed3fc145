// An ordinary Strands agent. What makes it safe to kill is in durable.mjs.
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { Agent, tool } from '@strands-agents/sdk';
import { OpenAIModel } from '@strands-agents/sdk/models/openai';
import { ask, restored, signal } from 'pawl/stage';
import { z } from 'zod';
import { invokeDurably } from './durable.mjs';
import { serve } from './scripted-model.mjs';

const tools = [
  tool({
    name: 'read_ticket',
    description: 'Gives what the customer wrote.',
    callback: () => readFileSync('ticket.txt', 'utf8'),
  }),
  tool({
    name: 'ask_colleague',
    description: 'Puts a question to a person on the support team.',
    inputSchema: z.object({ question: z.string().min(1) }),
    callback: ({ question }, { invocationState }) => ask(`question of ${invocationState.step}`, question),
  }),
  tool({
    name: 'add_paragraph',
    description: 'Adds a paragraph to the reply.',
    inputSchema: z.object({ text: z.string() }),
    callback({ text }) {
      appendFileSync('reply.txt', `${text}\n\n`);
      return 'Added.';
    },
  }),
];

const model = new OpenAIModel({
  api: 'chat',
  modelId: process.env.MODEL,
  // Over this API, Strands 1.19.0 keeps only the last of several tool calls in one reply.
  params: { parallel_tool_calls: false },
  apiKey: process.env.MODEL_API_KEY || 'none',
  clientConfig: { baseURL: process.env.MODEL_URL || (await serve()) },
});
const agent = new Agent({ model, tools, checkpointing: true, toolExecutor: 'sequential', printer: false });

if (!(await restored())) rmSync('reply.txt', { force: true });
await invokeDurably(
  agent,
  'Draft a reply to the ticket. Name the order, and ask a colleague what to offer.',
).then(
  (result) => console.log(String(result)),
  (error) => {
    if (!signal.aborted) console.error(`The agent failed: ${error.message}`);
    process.exitCode = 1;
  },
);
