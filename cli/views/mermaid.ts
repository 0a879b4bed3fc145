// A plan as a Mermaid flowchart: work is a box, a gate is a hexagon, and a retry is a dotted line.
import type { Plan, Stage } from '../../compiler/plan';
import { dataText, expressionText, templateText } from '../../compiler/plan-text';
import { fitText } from '../../compiler/reporting/wording';

const LONGEST_LABEL = 70;

/** The nodes at which lines enter and leave a stage. */
interface Ends {
  first: string;
  last: string;
}

/** Anything but letters, digits and plain punctuation is an entity, so no text can become syntax or markup. */
function label(...lines: string[]): string {
  const safe = lines.filter(Boolean).map((line) => {
    const short = fitText(line.trim().replace(/\s+/g, ' '), LONGEST_LABEL);
    return short.replace(/[^\p{L}\p{N} .,'…-]/gu, (sign) => `#${sign.codePointAt(0)};`);
  });
  return `"${safe.join('<br/>')}"`;
}

class Chart {
  readonly lines: string[] = ['flowchart TD'];
  private nodes = 0;
  private depth = 1;

  list(stages: Stage[]): void {
    const ends = new Map(stages.map((stage) => [stage.id, this.stage(stage)]));
    for (const { id, needs } of stages) {
      for (const need of needs) this.add(`${ends.get(need)?.last} --> ${ends.get(id)?.first}`);
    }
  }

  private stage(stage: Stage): Ends {
    const work = this.work(stage);
    const title = work ? [] : heading(stage);
    const criteria = stage.gate.map(({ text, evidence }) => `${evidence.kind}: ${text}`);
    const gate = criteria.length > 0 ? this.node(`{{${label(...title, ...criteria)}}}`) : undefined;
    if (work && gate) this.add(`${work} --> ${gate}`);
    const ends = { first: work ?? gate ?? '', last: gate ?? work ?? '' };
    const { attempts } = stage.retry;
    if (attempts > 1)
      this.add(`${ends.last} -.->|${label(`retry, ${attempts} attempts in all`)}| ${ends.first}`);
    return ends;
  }

  private work(stage: Stage): string | undefined {
    const { work } = stage;
    switch (work?.kind) {
      case undefined:
        return undefined;
      case 'group':
        return this.frame(heading(stage).join(', '), () => this.list(work.stages));
      case 'for-each':
        return this.frame([`for each of ${dataText(work.list)}`, ...notes(stage)].join(', '), () =>
          this.stage(work.instance),
        );
      case 'repeat':
        return this.frame([`at most ${work.max} rounds`, ...notes(stage)].join(', '), () => {
          const { first, last } = this.stage(work.instance);
          this.add(`${last} -.->|${label(`until ${expressionText(work.until)}`)}| ${first}`);
        });
      case 'ask':
        return this.node(`[/${label(...heading(stage), templateText(work.message))}/]`);
      default:
        return this.node(`[${label(...heading(stage))}]`);
    }
  }

  private frame(title: string, fill: () => unknown): string {
    const id = `n${++this.nodes}`;
    this.add(`subgraph ${id} [${label(title)}]`);
    this.depth++;
    fill();
    this.depth--;
    this.add('end');
    return id;
  }

  private node(shape: string): string {
    const id = `n${++this.nodes}`;
    this.add(id + shape);
    return id;
  }

  private add(line: string): void {
    this.lines.push('  '.repeat(this.depth) + line);
  }
}

function heading(stage: Stage): string[] {
  return [stage.name ?? stage.id, ...notes(stage)];
}

function notes({ if: condition, workspace, effect }: Stage): string[] {
  return [
    condition && `if ${expressionText(condition)}`,
    workspace === 'isolated' && workspace,
    effect === 'once' && 'runs once',
  ].filter((note) => typeof note === 'string');
}

export function mermaid(plan: Plan): string[] {
  const chart = new Chart();
  chart.list(plan.stages);
  return chart.lines;
}
