import { bundle } from '../../runtime/system/installation';

/** The server is a separate bundle, so that no other command loads it. The server ends the process. */
export function lsp(): Promise<number> {
  require(bundle('server'));
  return new Promise(() => {});
}
