const { connect } = require("node:net");
const { createInterface } = require("node:readline");
const { runInThisContext } = require("node:vm");
const vscode = require("vscode");

exports.activate = () => {
  const socket = connect(process.env.STILLTRUE_TEST_PROBE);
  createInterface(socket).on("line", async (line) => {
    const { id, source, args } = JSON.parse(line);
    const reply = (answer) => socket.write(`${JSON.stringify({ id, ...answer })}\n`);
    try {
      reply({ value: await runInThisContext(`(${source})`)(vscode, ...args) });
    } catch (error) {
      reply({ error: String(error) });
    }
  });
};
