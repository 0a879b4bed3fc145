// After a kill, a pause or a question, this starts again from the top, with the files of the last checkpoint.
import { writeFileSync } from 'node:fs';
import { checkpoint, giveUp, restored, signal, step } from 'pawl/stage';
import { complete } from './model.mjs';
import { declarations, useTool } from './tools.mjs';

const TASK =
  'Write release notes: a heading with the name that a person chooses, then each change, word for word.';
const MAX_TURNS = 20;

function begin() {
  writeFileSync('NOTES.md', '');
  return { turn: 0, messages: [{ role: 'user', content: TASK }] };
}

async function loop() {
  const state = (await restored())?.state ?? begin();
  for (;;) {
    // A state that ends with the model's reply was saved at after-model, so that call is not made again.
    if (state.messages.at(-1).role !== 'assistant') {
      if (++state.turn > MAX_TURNS) await giveUp(`The model had not finished after ${MAX_TURNS} turns.`);
      state.messages.push(await complete(state.messages, declarations));
      await checkpoint(state, 'after-model');
    }

    const reply = state.messages.at(-1);
    if (!reply.tool_calls?.length) return reply.content;

    for (const [index, call] of reply.tool_calls.entries()) {
      // Some APIs use a call's id again in a later turn, so the id cannot tell steps apart.
      const id = `${state.turn}.${index + 1}`;
      const content = await step(`tool ${id}`, () => useTool(call.function, id), { action: call.function });
      state.messages.push({ role: 'tool', tool_call_id: call.id, content });
    }
    await checkpoint(state, 'after-tools');
  }
}

try {
  console.log(await loop());
} catch (error) {
  if (!signal.aborted) console.error(error.message);
  process.exitCode = 1;
}
