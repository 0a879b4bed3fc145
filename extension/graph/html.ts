// The graph's empty page. No text of the user's is ever written into it: that arrives in messages.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

export function html(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pipeline graph</title>
<link rel="stylesheet" href="${address('style.css')}">
</head>
<body>
<header>
  <div class="heading"><h1><span id="name"></span> <span id="run"></span></h1><p id="status" role="status"></p></div>
  <div class="tools" role="group" aria-label="Zoom">
    <button id="out" type="button" title="Zoom out (-)" aria-label="Zoom out">−</button>
    <button id="in" type="button" title="Zoom in (+)" aria-label="Zoom in">+</button>
    <button id="fit" type="button" title="Fit the whole graph (0)">Fit</button>
  </div>
</header>
<p id="note" role="status"></p>
<main id="viewport" tabindex="-1">
  <div id="canvas">
    <svg id="lines" aria-hidden="true">
      <marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
      <g id="edges"></g>
    </svg>
    <div id="stages" role="group" aria-label="Stages. Arrow keys follow the edges, and Enter shows a stage's source."></div>
  </div>
</main>
<script nonce="${nonce}" src="${address('main.js')}"></script>
</body>
</html>`;
}
