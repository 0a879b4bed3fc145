// A chain with a node for each step, checkpointed by the SQLite saver with its default settings.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';

async function step({ passed }) {
  const [code] = await once(spawn('sh', ['-c', 'true'], { stdio: 'ignore' }), 'exit');
  return { passed: passed + (code === 0 ? 1 : 0) };
}

const steps = Number(process.argv[2]);
const graph = new StateGraph(Annotation.Root({ passed: Annotation() }));
for (let i = 0; i < steps; i++) graph.addNode(`s${i}`, step).addEdge(i === 0 ? START : `s${i - 1}`, `s${i}`);
graph.addEdge(`s${steps - 1}`, END);

const { passed } = await graph
  .compile({ checkpointer: SqliteSaver.fromConnString('checkpoints.db') })
  .invoke({ passed: 0 }, { configurable: { thread_id: 'bench' }, recursionLimit: steps + 1 });
console.log(passed);
