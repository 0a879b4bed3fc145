// The test and lint plugins of a pom.xml, and the properties that steer them.

import type sax from 'sax';
import { type Format, Unreadable } from './format';
import { type Container, type Layout, rangeFormat } from './ranges';

const PLUGIN = /surefire|failsafe|checkstyle|spotbugs|pmd|jacoco|spotless|scalatest|detekt|ktlint/;
const PROPERTY =
  /^(skip(Tests|ITs|Exec)?|test|it\.test|groups|excludedGroups|argLine|(maven\.test|surefire|failsafe|checkstyle|spotbugs|pmd|jacoco|spotless)\.(?!.*version$).*)$/;
const HOLDS_CHECKS = /^(build|plugins|pluginManagement|properties|profiles|profile)$/;

interface Element {
  name: string;
  text: string;
  children: Element[];
  start: number;
  /** Where its closing tag starts. Undefined for `<a/>`. */
  closing?: number;
  end: number;
}

function parse(text: string): Element {
  const parser = (require('sax') as typeof sax).parser(true);
  const document: Element = { name: '', text: '', children: [], start: 0, end: text.length };
  const open = [document];
  parser.onerror = () => {
    throw new Unreadable();
  };
  parser.onopentag = ({ name }) => {
    const element = { name, text: '', children: [], start: parser.startTagPosition - 1, end: 0 };
    open.at(-1)?.children.push(element);
    open.push(element);
  };
  parser.ontext = parser.oncdata = (content) => {
    const element = open.at(-1);
    if (element) element.text += content.trim();
  };
  parser.onclosetag = () => {
    const element = open.pop();
    if (!element) return;
    element.end = parser.position;
    if (parser.startTagPosition - 1 > element.start) element.closing = parser.startTagPosition - 1;
  };
  parser.write(text).close();
  const [project] = document.children;
  if (!project) throw new Unreadable();
  return project;
}

function childText({ children }: Element, name: string): string {
  return children.find((child) => child.name === name)?.text ?? '';
}

/** A plugin's version and dependencies are as any dependency. */
function plainValue({ name, text, children }: Element): string {
  const settings = children.filter(
    (child) => name !== 'plugin' || !/^(version|dependencies)$/.test(child.name),
  );
  return `<${name}>${text}${settings.map(plainValue).join('')}</>`;
}

function keyOf(element: Element, parent: Element): string | undefined {
  const { name } = element;
  if (parent.name === 'properties') return PROPERTY.test(name) ? name : undefined;
  if (parent.name === 'build') return /^test(SourceDirectory|Resources)$/.test(name) ? name : undefined;
  const plugin = childText(element, 'artifactId');
  return name === 'plugin' && PLUGIN.test(plugin) ? plugin : undefined;
}

function collect(text: string, parent: Element, containers: Container[], layout: Layout): void {
  const scope = containers.at(-1)?.id ?? '';
  if (parent.closing !== undefined) layout.openings.set(scope, parent.closing);
  for (const element of parent.children) {
    const { name, start, end, children } = element;
    const key = keyOf(element, parent);
    if (key) {
      const value = plainValue(element);
      layout.parts.push({ key: `${scope} ${key}`, kind: 'configuration', value, start, end, containers });
    } else if (HOLDS_CHECKS.test(name) && parent.name !== 'properties') {
      const naming = children.filter((child) => name === 'profile' && /^(id|activation)$/.test(child.name));
      const open = `<${name}>${naming.map((child) => text.slice(child.start, child.end)).join('')}`;
      const id = `${scope}/${name}${childText(element, 'id')}`;
      collect(text, element, [...containers, { id, open, close: `</${name}>` }], layout);
    }
  }
}

export const maven: Format = rangeFormat((text) => {
  const layout: Layout = { parts: [], openings: new Map() };
  collect(text, parse(text), [], layout);
  return layout;
});
