// The agent for a new pipeline. It is looked for on PATH, and never started.
import type { Preset } from '../../compiler/plan';
import { PRESETS } from '../../compiler/presets';
import { hasProgram } from '../../runtime/system/shells';

export function findAgent(): { agent: Preset; installed: boolean } {
  const has = (program: string): boolean => hasProgram(program, process.cwd(), process.env);
  const presets = Object.keys(PRESETS) as Preset[];
  const installed = presets.find((preset) => has(PRESETS[preset].command[0] ?? preset));
  // Someone who has "claude" or "codex" lacks only its adapter.
  return { agent: installed ?? presets.find(has) ?? 'claude', installed: installed !== undefined };
}
