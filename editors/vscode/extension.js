// Starts `plansight lsp` for C files. The language client does the rest.

const vscode = require("vscode");
const { LanguageClient, TransportKind } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
exports.activate = () => {
  const command = vscode.workspace.getConfiguration("plansight").get("path", "plansight");
  const server = { command, args: ["lsp"], transport: TransportKind.stdio };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "c" }));
  client = new LanguageClient("plansight", "plansight", server, { documentSelector });
  return client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();
