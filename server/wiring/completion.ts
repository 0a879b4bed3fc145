import type { ServerCapabilities } from 'vscode-languageserver';
import type { Session } from '../session';

export function wireCompletion(_session: Session): ServerCapabilities {
  return {};
}
