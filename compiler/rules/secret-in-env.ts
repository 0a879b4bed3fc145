import type { Draft } from '../emit/draft';
import { quote } from '../reporting/wording';
import { withNested } from '../stage-walk';
import { child, entries, type Node } from '../yaml/tree';

/** Refuses a secret's name under `env`: that value would be stored with the plan, unmasked. */
export function secretInEnv({ node, policy, stages, programs, report }: Draft): void {
  const refuse = (holder: Node, isSecret: (name: string) => boolean): void => {
    for (const { key } of entries(child(holder, 'env'))) {
      if (!isSecret(key.text)) continue;
      report.add(
        'conflicting-keys',
        key,
        `${quote(key.text)} is a secret, so its value must come from the environment: one set here would be stored and shown. Remove it from "env".`,
      );
    }
  };
  const shared = new Set(policy.secrets);
  const all = new Set([
    ...shared,
    ...stages.flatMap(({ stage }) => withNested(stage)).flatMap(({ secrets }) => secrets),
  ]);
  for (const holder of [node, ...programs]) refuse(holder, (name) => all.has(name));
  for (const { node: holder, stage } of stages) {
    const own = new Set(withNested(stage).flatMap(({ secrets }) => secrets));
    refuse(holder, (name) => shared.has(name) || own.has(name));
  }
}
