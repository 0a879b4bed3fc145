import type { Disposable } from 'vscode';
import type { Context } from '../context';

export function registerGraph(_context: Context): Disposable[] {
  return [];
}
