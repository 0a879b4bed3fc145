// Commands that plainly act outside the workspace.
import { basename } from 'node:path';
import type { Span } from '../files/source';
import type { Word } from './scan';

/** `effect` is the value to suggest: `idempotent` where doing it twice leaves the same state. */
export interface OutsideEffect extends Span {
  name: string;
  effect: 'idempotent' | 'once';
}

const KNOWN = {
  idempotent: `git push, docker push, docker image push, docker compose push, podman push, helm push, helm upgrade,
    kubectl apply, terraform apply, terraform destroy, tofu apply, tofu destroy, pulumi up, pulumi destroy, cdk deploy,
    aws cloudformation deploy, gcloud run deploy, gcloud app deploy, fly deploy, flyctl deploy, firebase deploy,
    netlify deploy, wrangler deploy, serverless deploy`,
  once: `npm publish, npm unpublish, pnpm publish, yarn publish, yarn npm publish, bun publish, cargo publish,
    poetry publish, uv publish, twine upload, gem push, dotnet nuget push, vsce publish, helm install, helm uninstall,
    kubectl create, kubectl delete, kubectl rollout restart, gh release create, gh release upload, gh release delete,
    gh pr create, gh pr merge, gh pr comment, gh issue create, gh issue comment, gh workflow run, glab mr create,
    glab release create`,
};

const EFFECTS = new Map(
  (['idempotent', 'once'] as const).flatMap((effect) =>
    KNOWN[effect].split(/,\s+/).map((name) => [name, effect]),
  ),
);

/** Words that may come before a command's own name. */
const PREFIXES = new Set(
  'if then elif else while until do { ! time sudo env command exec nohup npx timeout'.split(' '),
);
const TAKES_VALUE = new Set(
  '-C -c -n -R -w --namespace --context --kubeconfig --repo --filter --workspace --prefix --profile --region'.split(
    ' ',
  ),
);
const DRY_RUN = /^--(?:help$|dry-?run(?!=(?:none|false)$))/;
const WRITES = /^(?:POST|PUT|PATCH|DELETE)$/i;
const SENDS = /^(?:-[dFT]|--(?:data(?:-\w+)?|json|form|upload-file))$/;
const THIS_MACHINE = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)/;

export function outsideEffect(words: Word[]): OutsideEffect | undefined {
  const [program, ...rest] = withoutPrefixes(words);
  if (!program || rest.some(({ text }) => DRY_RUN.test(text))) return undefined;
  const tool = basename(program.text);
  if (tool === 'curl') return request(program, rest);
  const verbs = rest.filter(
    ({ text }, index) => !text.startsWith('-') && !TAKES_VALUE.has(rest[index - 1]?.text ?? ''),
  );
  let name = tool;
  for (const { text, end } of verbs.slice(0, 3)) {
    name += ` ${text}`;
    const effect = EFFECTS.get(name);
    if (!effect) continue;
    // For git and cargo, -n is a dry run, and `git push .` pushes to this repository.
    const stays =
      ['git', 'cargo'].includes(tool) && (rest.some((word) => word.text === '-n') || verbs[1]?.text === '.');
    return stays ? undefined : { name, effect, start: program.start, end };
  }
  return undefined;
}

function withoutPrefixes(words: Word[]): Word[] {
  const isName = ({ text }: Word): boolean => !PREFIXES.has(text) && !/^(?:\w+=|-|\d+[smh]?$)/.test(text);
  const command = words.slice(Math.max(0, words.findIndex(isName)));
  const texts = command.map(({ text }) => text);
  const dashes = texts.indexOf('--');
  const isPlainStep =
    texts[0] === 'pawl' && texts[1] === 'step' && !texts.slice(0, dashes).includes('--once');
  return isPlainStep && dashes > 0 ? command.slice(dashes + 1) : command;
}

function request(curl: Word, rest: Word[]): OutsideEffect | undefined {
  if (rest.some(({ text }) => THIS_MACHINE.test(text) || text === '-G' || text === '--get')) return undefined;
  const found = (name: string, { end }: Word): OutsideEffect => ({
    name,
    effect: 'once',
    start: curl.start,
    end,
  });
  for (const [index, word] of rest.entries()) {
    const option = /^(?:-[a-zA-Z]{0,8}?X|--request$)/.exec(word.text)?.[0];
    if (!option) continue;
    const last = option === word.text ? rest[index + 1] : word;
    const method = last === word ? word.text.slice(option.length) : (last?.text ?? '');
    return last && WRITES.test(method) ? found(`curl -X ${method}`, last) : undefined;
  }
  const data = rest.find(({ text }) => SENDS.test(text));
  return data && found(`curl ${data.text}`, data);
}
