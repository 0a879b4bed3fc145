// The list in docs/checks.md, from the table that the guard uses.
import { ECOSYSTEMS, INSTRUCTIONS, TEST_FOLDERS } from '../../runtime/checks/table';

const LIST = /^(<!-- Generated from runtime\/checks\/table\.ts -->\n)(?:\n(?: *- .*\n)+)?/m;

const code = (glob) => `\`${glob}\``;
const described = (rule) => `${code(rule.glob)} (${rule.described})`;

export function withFreshChecks(page) {
  const lines = ECOSYSTEMS.flatMap(
    ({ name, tests, testsIf, fixtures, configuration, configurationIf = [], inPart = [], reachesOut }) => {
      const lists = {
        'Tests and fixtures': [
          ...[...(name === 'Any' ? TEST_FOLDERS : []), ...tests, ...fixtures].map(code),
          ...(testsIf ? [described({ ...testsIf, described: 'that holds a test' })] : []),
        ],
        Configuration: [...configuration.map(code), ...configurationIf.map(described)],
        'In part': inPart.map(described),
        'A new test goes if it': reachesOut ? [reachesOut.described] : [],
        Instructions: name === 'Any' ? INSTRUCTIONS.map(code) : [],
      };
      const filled = Object.entries(lists).filter(([, items]) => items.length > 0);
      return [`- **${name}**\n`, ...filled.map(([title, items]) => `  - ${title}: ${items.join(', ')}\n`)];
    },
  );
  return page.replace(LIST, (_, comment) => `${comment}\n${lines.join('')}`);
}
