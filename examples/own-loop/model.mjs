// One call to an OpenAI-compatible API.
import { signal, usage } from 'pawl/stage';
import { serve } from './scripted-model.mjs';

const { MODEL, MODEL_URL, MODEL_API_KEY } = process.env;
const url = `${(MODEL_URL || (await serve())).replace(/\/$/, '')}/chat/completions`;

export async function complete(messages, tools) {
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(MODEL_API_KEY && { authorization: `Bearer ${MODEL_API_KEY}` }),
    },
    body: JSON.stringify({ model: MODEL, messages, tools }),
    signal,
  }).catch((error) => {
    throw new Error(`Could not reach ${url}: ${(error.cause ?? error).message}`);
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);

  const body = await response.json();
  // Reported at once: the tokens are spent even if a kill loses the reply.
  if (body.usage) await usage({ tokens: body.usage.total_tokens });
  const message = body.choices?.[0]?.message;
  if (!message) throw new Error(`${url} answered with no message: ${JSON.stringify(body)}`);
  return { ...message, role: 'assistant' };
}
