import type { Usage } from '../../runtime/summary';

/** Empty if nothing was reported. */
export function usageText({ cost, tokens }: Usage): string {
  const dollars = cost === undefined ? [] : [`$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`];
  const counted =
    tokens === undefined ? [] : [`${tokens.toLocaleString('en-US')} token${tokens === 1 ? '' : 's'}`];
  return [...dollars, ...counted].join(', ');
}
