import type { ServerCapabilities } from 'vscode-languageserver';
import type { Session } from '../session';

export function wireNavigation(_session: Session): ServerCapabilities {
  return {};
}
