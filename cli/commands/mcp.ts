import { bundle } from '../../runtime/system/installation';
import type { Context } from '../context';
import type * as Server from '../mcp/main';

/** The server is a separate bundle, so that no other command loads it. The process ends with its input. */
export function mcp(context: Context): Promise<number> {
  if (process.stdin.isTTY)
    context.err.print([
      ['This server waits for an agent\'s MCP messages. See "pawl docs mcp". Ctrl-C ends it.'],
    ]);
  const { serve }: typeof Server = require(bundle('mcp'));
  serve(context);
  return new Promise(() => {});
}
