import type { Preset } from '../../../../compiler/plan';
import type { AgentSettings } from '../../../core/actions';
import { claude } from './claude';
import { codex } from './codex';
import { opencode } from './opencode';
import type { Profile } from './profile';

const PROFILES: Partial<Record<Preset, Profile>> = { claude, codex, opencode };

export function profileOf({ preset }: AgentSettings): Profile {
  return (preset && PROFILES[preset]) ?? {};
}
