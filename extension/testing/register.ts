import type { Disposable } from 'vscode';
import type { Context } from '../context';

export function registerTests(_context: Context): Disposable[] {
  return [];
}
