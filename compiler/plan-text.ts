// A plan's expressions, as a pipeline would write them.
import type { Expression, Template, Value } from './plan';

export function expressionText({ source, cel }: Expression): string {
  return source ?? cel;
}

export function templateText(template: Template): string {
  return template
    .map((part) => (typeof part === 'string' ? part : `\${{ ${expressionText(part)} }}`))
    .join('');
}

export function dataText(value: Value): string {
  if ('literal' in value) return String(value.literal);
  if ('items' in value) return `[${value.items.map(dataText).join(', ')}]`;
  if ('fields' in value) {
    return `{ ${Object.entries(value.fields)
      .map(([name, part]) => `${name}: ${dataText(part)}`)
      .join(', ')} }`;
  }
  const [only] = value.template;
  return value.template.length === 1 && typeof only === 'object'
    ? expressionText(only)
    : templateText(value.template);
}
