import { hash } from 'node:crypto';

export function seeded(seed: string) {
  let draws = 0;
  return () => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
}

export function pick(random, list) {
  return list[Math.floor(random() * list.length)];
}
