// Other tools also call their files `pipeline.yaml`.

const TOP_KEY = /^["']?([\w$-]+)["']?[ \t]*:(?!\S)/gm;
const INNER_KEY = /^(?:[ \t]*- +|[ \t]+)["']?([\w-]+)["']?[ \t]*:(?!\S)/gm;

type Has = (...keys: string[]) => boolean;

/** Each test needs two signs, since one alone may be a mistake in a Pawl pipeline. */
const TOOLS: Record<string, (top: Has, inner: Has, text: string) => boolean> = {
  Tekton: (top, _inner, text) => top('apiVersion') && text.includes('tekton.dev/'),
  Kubernetes: (top) => top('apiVersion') && top('kind'),
  Concourse: (top, inner) => top('jobs') && inner('plan'),
  'Azure Pipelines': (top, inner) =>
    (top('stages') && inner('stage', 'template') && inner('jobs', 'template')) ||
    (top('jobs') && inner('job', 'deployment', 'template')) ||
    (top('steps') && inner('task', 'script', 'bash', 'pwsh', 'powershell', 'checkout', 'template')) ||
    (top('extends') && inner('template')),
  Drone: (top) => top('kind') && top('steps'),
  Buildkite: (top, inner) =>
    top('steps') && inner('label', 'command', 'commands', 'plugins', 'block', 'trigger'),
};

/** The tool that a file plainly belongs to. In doubt there is none, so that a broken pipeline is still checked. */
export function otherToolOf(text: string): string | undefined {
  const [top, inner] = [keysIn(text, TOP_KEY), keysIn(text, INNER_KEY)];
  if (top('stages') && inner('id', 'run', 'prompt', 'gate')) return undefined;
  return Object.entries(TOOLS).find(([, fits]) => fits(top, inner, text))?.[0];
}

function keysIn(text: string, pattern: RegExp): Has {
  const found = new Set<string | undefined>();
  for (const [, key] of text.matchAll(pattern)) found.add(key);
  return (...keys) => keys.some((key) => found.has(key));
}
