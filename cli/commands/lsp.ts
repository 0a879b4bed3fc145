import { bundle } from '../../runtime/system/installation';

/** The server has a bundle of its own, so that no other command pays for loading it. It ends the process itself. */
export function lsp(): Promise<number> {
  require(bundle('server'));
  return new Promise(() => {});
}
