// The scripts and tool settings of a package.json.

import { isObject, sortedJson } from '../../core/json';
import { type Format, type Part, Unreadable } from './format';

const SETTINGS = [
  ...['jest', 'mocha', 'ava', 'vitest', 'jasmine', 'tap', 'c8', 'nyc', 'tsd', 'wireit'],
  ...['eslintConfig', 'eslintIgnore', 'prettier', 'stylelint', 'standard', 'xo'],
];
const SCRIPT = 'scripts.';

type Fields = Record<string, unknown>;

function parsed(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text.replace(/^\uFEFF/, ''));
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function fieldsOf(text: string): Fields {
  const fields = parsed(text);
  if (!fields) throw new Unreadable();
  return fields;
}

function scriptsIn({ scripts }: Fields): Map<string, string> {
  const entries = Object.entries(isObject(scripts) ? scripts : {});
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/** None if it does not parse. */
export function npmScripts(text: string | undefined): Map<string, string> {
  return scriptsIn(parsed(text ?? '') ?? {});
}

function parts(text: string): Part[] {
  const fields = fieldsOf(text);
  return [
    ...SETTINGS.filter((key) => key in fields).map(
      (key): Part => ({ key, kind: 'configuration', value: sortedJson(fields[key]) }),
    ),
    ...[...scriptsIn(fields)].map(
      ([name, value]): Part => ({
        key: SCRIPT + name,
        kind: 'script',
        value,
        affects: /^(pre|post)./.test(name) ? [SCRIPT + name.replace(/^(pre|post)/, '')] : [],
      }),
    ),
  ];
}

export const packageJson: Format = {
  parts,
  withParts(text, wanted) {
    const fields = fieldsOf(text);
    for (const [key, source] of wanted) {
      const from = source === undefined ? {} : fieldsOf(source);
      const name = key.slice(SCRIPT.length);
      // What is undefined is not written.
      if (!key.startsWith(SCRIPT)) fields[key] = from[key];
      else
        fields.scripts = {
          ...(isObject(fields.scripts) && fields.scripts),
          [name]: scriptsIn(from).get(name),
        };
    }
    const written =
      JSON.stringify(fields, null, /^[ \t]+(?=")/m.exec(text)?.[0]) + (text.endsWith('\n') ? '\n' : '');
    return text.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written;
  },
};
