import type { ServerCapabilities } from 'vscode-languageserver';
import type { Session } from '../session';

export function wireGraph(_session: Session): ServerCapabilities {
  return {};
}
