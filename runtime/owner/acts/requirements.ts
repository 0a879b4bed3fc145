import { listSome } from '../../../compiler/reporting/wording';
import { namedBy } from '../../../compiler/specs/refs';
import type { ActOf } from '../../core/actions';
import type { ActContext } from './act-context';
import { targetOf } from './act-context';
import { noteEarlierChanges } from './changed-sources';

/** Pins a stage's requirements, and tells of those that no gate names. */
export async function pinRequirements(act: ActOf<'requirements'>, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage, names } = act;
  const { runner, start } = targetOf(act, context);
  const read = await runner.requirements(act, start);
  if (!read) return;
  if (!read.ok) return recorder.record({ type: 'requirements-refused', stage, message: read.message });
  const { requirements, unread } = read.value;
  await noteEarlierChanges(recorder, runner.files, start.tree, requirements);
  recorder.record({ type: 'requirements-read', stage, requirements });
  if (unread) recorder.notice('warning', unread);

  const named = new Set(names.flatMap((name) => namedBy(name, requirements)));
  const left = requirements.criteria.filter((criterion) => !named.has(criterion)).map(({ id }) => id);
  if (left.length > 0)
    recorder.notice('warning', `No gate of ${stage} names ${listSome(left)} of ${requirements.file}.`);
}
