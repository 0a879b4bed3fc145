import type { ServerCapabilities } from 'vscode-languageserver';
import type { Session } from '../session';

export function wireChanges(_session: Session): ServerCapabilities {
  return {};
}
