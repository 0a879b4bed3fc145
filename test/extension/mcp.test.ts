import { repository } from '../support/scratch';
import { useVSCode } from './support/vscode';

describe("VS Code's own agent", () => {
  const open = useVSCode();

  it("is offered Pawl's MCP server, and finds its tools", async () => {
    // The other tests turn the chat off, and MCP with it.
    const window = await open(
      repository({
        'pipeline.yaml': 'stages: [{ id: build, run: "true" }]',
        '.vscode/settings.json': '{ "chat.disableAIFeatures": false }',
      }),
    );
    await window.lens(/Run/);
    await window.palette('MCP: List Servers');
    await window.pick('Pawl');
    await window.pick('Start Server');
    await window.output(/Discovered 9 tools/);
  });
});
