import type { Context } from '../context';
import { EXIT } from '../exit';
import { loadPipeline } from '../pipelines/load';
import { mermaid } from '../views/mermaid';
import { planLines } from '../views/plan';

export function plan(context: Context, [path]: string[], { format }: { format?: string }): number {
  const pipeline = loadPipeline(context, path, 'plan');
  if (typeof pipeline === 'number') return pipeline;
  if (context.json) context.out.json(pipeline.plan);
  else if (format === 'mermaid') context.out.print(mermaid(pipeline.plan).map((line) => [line]));
  else context.out.print(planLines(pipeline.plan));
  return EXIT.ok;
}
