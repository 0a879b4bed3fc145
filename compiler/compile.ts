import { admit } from './admit';
import type { Diagnostic } from './diagnostic';
import { emitPipeline } from './emit/pipeline';
import { load, type ReadFile } from './load';
import { type Outline, outlineOf } from './outline';
import type { Plan } from './plan';
import type { Report } from './report';
import { RULES } from './rules';
import { checkShape } from './shape/check';
import { readYaml } from './yaml/read';
import type { Node } from './yaml/tree';

export type { Outline, ReadFile };

export interface Compilation {
  /** Null if any diagnostic is an error. */
  plan: Plan | null;
  diagnostics: Diagnostic[];
  /** Each file that was read, decoded. */
  sources: Map<string, string>;
  /** As much as could be made out, even of a file with errors. */
  outline: Outline;
}

/** Checks a pipeline and emits its plan. Bad input gives diagnostics, never an exception. */
export function compile(file: string, read: ReadFile): Compilation {
  const { report, found } = load(file, read);
  const { root, sound } =
    report.diagnostics().length === 0 ? readYaml(report) : { root: undefined, sound: false };
  const plan = root && sound && admit(root, report) ? check(root, report) : null;
  const diagnostics = report.diagnostics();
  return {
    plan: diagnostics.some(({ severity }) => severity === 'error') ? null : plan,
    diagnostics,
    sources: new Map(found ? [[file, report.source.text]] : []),
    outline: outlineOf(root, report.source),
  };
}

function check(root: Node, report: Report): Plan | null {
  const shaped = checkShape(root, report);
  if (shaped.kind !== 'mapping') return null;
  const draft = emitPipeline(shaped, report);
  for (const rule of RULES) rule(draft, report);
  return draft.plan;
}
