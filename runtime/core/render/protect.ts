// Fills in the expressions of `protect`. A value is a path, never a pattern.

import type { Result } from '../../../compiler/diagnostic';
import { evaluate, type Scope } from '../../../compiler/expressions/evaluate';
import type { Template } from '../../../compiler/plan';
import { quote } from '../../../compiler/reporting/wording';
import { ancestorsOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { stageScope } from './scope';

const SPECIAL = /[*?[\]{}()!@+|,"^$]/g;
/** Marks a value that is empty. No path has it. */
const EMPTY = '\0';

/** Undefined for a stage whose globs have no expressions. A group's are evaluated for the group. */
export function renderProtect(state: State, node: StageState): Result<string[]> | undefined {
  if (node.stage.protect.length === 0) return undefined;
  const holders = [node, ...ancestorsOf(node)].filter(({ stage }) => stage.protectTemplates);
  if (holders.length === 0) return undefined;
  const globs = new Set<string>();
  for (const written of node.stage.protect) {
    const rendered = holders.flatMap((holder) => {
      const templates = holder.stage.protectTemplates ?? {};
      const template = Object.hasOwn(templates, written) ? templates[written] : undefined;
      return template ? renderGlob(written, template, stageScope(state, holder)) : [];
    });
    if (rendered.length === 0) globs.add(written);
    for (const glob of rendered) {
      if (!glob.ok) return { ok: false, message: `protect: ${glob.message}` };
      globs.add(glob.value);
    }
  }
  return { ok: true, value: [...globs] };
}

export function renderGlob(written: string, template: Template, scope: Scope): Result<string> {
  const refuse = (flaw: string): Result<string> => ({ ok: false, message: `In ${quote(written)}, ${flaw}` });
  let glob = '';
  for (const part of template) {
    if (typeof part === 'string') {
      glob += part;
      continue;
    }
    const result = evaluate(part, scope);
    if (!result.ok) return result;
    const { value } = result;
    if (typeof value === 'object')
      return refuse(
        `an expression gives ${quote(JSON.stringify(value))}, which is no path. Name one of its fields.`,
      );
    if (String(value).includes('\\'))
      return refuse(`the value ${quote(String(value))} has a backslash. Separate its folders with "/".`);
    glob += String(value).replace(SPECIAL, '\\$&') || EMPTY;
  }
  const segments = glob.replace(/^!/, '').split('/');
  // Left out, it would stand for the whole folder above it.
  if (segments.some((segment) => segment !== '' && segment.replaceAll(EMPTY, '') === ''))
    return refuse('an expression is empty where a file or a folder is to be named.');
  const value = glob.replaceAll(EMPTY, '');
  return segments[0] === '' || segments.includes('..')
    ? refuse(`the result is ${quote(value)}. Only a path from the workspace down can be protected.`)
    : { ok: true, value };
}
