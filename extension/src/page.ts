import * as vscode from "vscode";
import { html, type Markup } from "./markup";

/** A webview whose content is replaced in place, so that what the user has opened, typed or scrolled to stays. */
export class Page {
  private source = "";

  constructor(
    private readonly webview: vscode.Webview,
    extension: vscode.Uri,
    stylesheet: string,
    commands: string[],
  ) {
    const media = vscode.Uri.joinPath(extension, "extension/media");
    const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString();
    const own = webview.cspSource;
    webview.options = { enableScripts: true, enableCommandUris: commands, localResourceRoots: [media] };
    // A page that was hidden is loaded again, and asks for its content.
    webview.onDidReceiveMessage(() => webview.postMessage(this.source));
    webview.html = html`<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Stilltrue</title>
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${own}; img-src ${own}; script-src ${own}">
      <link rel="stylesheet" href="${address(stylesheet)}"></head>
      <body><main></main><script src="${address("page.js")}"></script></body></html>`.source;
  }

  show({ source }: Markup): void {
    if (source !== this.source) {
      this.source = source;
      void this.webview.postMessage(source);
    }
  }
}

/** For a link in a page or a tooltip. */
export function commandLink(command: string, ...args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args)).replaceAll("(", "%28").replaceAll(")", "%29");
  return `command:${command}?${query}`;
}
