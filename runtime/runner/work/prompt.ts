// Work that an agent does.

import type { Fields } from '../../../compiler/plan';
import { resolveFields } from '../../../compiler/values/fields';
import type { ActOf } from '../../core/actions';
import type { WorkResult } from '../../core/event-fields';
import { artifactsFolder } from '../../core/render/attempt-folder';
import { syncArtifacts } from '../../store/artifacts';
import { outputsIn } from '../agent/reply-json';
import { takeTurn } from '../agent/turn';
import type { Commands } from '../commands';
import { answering } from '../job';
import type { AgentListener, AnswerCall } from '../runner';
import type { Secrets } from '../secrets/secrets';

export async function runAgent(
  commands: Commands,
  { turn, outputs }: ActOf<'prompt'>,
  signal: AbortSignal,
  answer: AnswerCall,
  listener: AgentListener,
): Promise<WorkResult | { lost: string } | undefined> {
  const setting = { criterion: null, listener };
  const result = await answering(commands, turn.job, answer, (variables) =>
    takeTurn(commands, turn, { ...setting, variables }, signal),
  );
  if (!result || !('reply' in result)) return result;
  syncArtifacts(artifactsFolder(commands.attemptFolder(turn.job)));
  return resultOf(result.reply, outputs, commands.secrets);
}

function resultOf(said: string, fields: Fields, secrets: Secrets): WorkResult {
  const reply = secrets.seal(said);
  if (Object.keys(fields).length === 0) return { outputs: {}, reply };
  // A seal in place of a number would leave the reply no JSON.
  const found = outputsIn(said, fields);
  const values = found && secrets.seal(found);
  const resolved = resolveFields(fields, { values: values ?? {} }, 'output');
  if (resolved.ok) return { outputs: resolved.value, reply };
  const message = values
    ? resolved.messages.join(' ')
    : "The agent's last reply does not end with a JSON object that has its outputs.";
  return { failure: { kind: 'work', message } };
}
