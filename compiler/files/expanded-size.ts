// How large a pipeline is once all that it uses and inherits is written out. Nothing is expanded to find out.

import { evidenceTaking, PROMPT_KEYS } from '../kinds';
import type { Requirements } from '../plan';
import type { Report } from '../reporting/report';
import { namedBy } from '../specs/refs';
import {
  child,
  entries,
  head,
  items,
  type Node,
  type Scalar,
  scalar,
  scalars,
  weightOf as weightOfText,
} from '../yaml/tree';
import {
  MAX_DEPTH,
  MAX_INSTANCES,
  MAX_NODES,
  MAX_STAGES,
  TOO_DEEP,
  TOO_MANY_INSTANCES,
  TOO_MANY_NODES,
  TOO_MANY_STAGES,
} from './limits';

export interface Size {
  stages: number;
  nodes: number;
  /** How many lists of stages stand inside each other. */
  depth: number;
}

/** The files that stages name. */
interface Files {
  sizeOf(uses: Scalar): Size | undefined;
  weightOf(promptFile: Scalar): number;
  requirements: Requirements | undefined;
}

export const NO_SIZE: Size = { stages: 0, nodes: 0, depth: 0 };

/** Undefined when the pipeline is over a limit, which has then been reported. */
export function measure(
  root: Node,
  report: Report,
  { sizeOf, weightOf, requirements }: Files,
): Size | undefined {
  const size = { ...NO_SIZE, nodes: root.weight };
  const heaviestAgent = entries(child(root, 'agents')).reduce(
    (most, { value }) => Math.max(most, value.weight),
    0,
  );
  const refuse = (at: Node, message: string): false => {
    report.add('limit', head(at), message);
    return false;
  };
  const add = (holder: Node, inherited: number, depth: number): boolean =>
    items(child(holder, 'stages')).every((stage) => {
      const excess = items(child(stage, 'for-each'))[MAX_INSTANCES];
      if (excess) return refuse(excess, TOO_MANY_INSTANCES);
      const uses = scalar(stage, 'uses');
      const used = uses ? sizeOf(uses) : NO_SIZE;
      if (!used) return false;
      const passed = inherited + weigh(stage, ['protect', 'shell', 'secrets']);
      size.nodes += (size.stages > 0 ? inherited : 0) + used.nodes + used.stages * passed;
      const promptFile = scalar(stage, 'prompt-file');
      size.nodes += (promptFile ? weightOf(promptFile) : 0) + agentsIn(stage) * heaviestAgent;
      if (requirements) size.nodes += weighRefs(stage, requirements, heaviestAgent, MAX_NODES - size.nodes);
      size.stages += 1 + used.stages;
      size.depth = Math.max(size.depth, depth + used.depth);
      if (size.stages > MAX_STAGES) return refuse(uses ?? stage, TOO_MANY_STAGES);
      if (size.depth > MAX_DEPTH) return refuse(uses ?? stage, TOO_DEEP);
      if (size.nodes > MAX_NODES) return refuse(uses ?? root, TOO_MANY_NODES);
      return add(stage, passed, depth + 1);
    });
  // The plan repeats these in every stage.
  const inherited =
    weigh(root, ['env', 'defaults', 'secrets']) + weigh(child(root, 'checkpoint'), ['message']);
  return add(root, inherited, 1) ? size : undefined;
}

/** The plan writes an agent out for each prompt and each judge. */
function agentsIn(stage: Node): number {
  const judges = items(child(stage, 'gate')).filter(namesAgent);
  return judges.length + (weigh(stage, PROMPT_KEYS) > 0 ? 1 : 0);
}

/** The plan writes a criterion out for each requirement that it names. Counting stops once it is past `most`. */
function weighRefs(stage: Node, requirements: Requirements, agent: number, most: number): number {
  let weight = 0;
  for (const criterion of items(child(stage, 'gate'))) {
    const ref = child(criterion, 'ref');
    const each = criterion.weight - (ref?.weight ?? 0) + (namesAgent(criterion) ? agent : 0);
    for (const name of scalars(ref)) {
      for (const { text } of namedBy(name.text, requirements)) weight += each + weightOfText(text);
      if (weight > most) return weight;
    }
  }
  return weight;
}

function namesAgent(criterion: Node): boolean {
  return evidenceTaking('agent').some((key) => child(criterion, key));
}

function weigh(holder: Node | undefined, keys: string[]): number {
  return keys.reduce((sum, key) => sum + (child(holder, key)?.weight ?? 0), 0);
}
