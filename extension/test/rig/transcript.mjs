import { appendFileSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";

/** Appends to a transcript as Claude Code does. */
export function transcript(editor, name) {
  const cwd = realpathSync(editor.folder);
  const folder = join(editor.home, ".claude/projects", cwd.replace(/[^A-Za-z0-9]/g, "-"));
  mkdirSync(folder, { recursive: true });
  const add = (record) =>
    appendFileSync(
      join(folder, `${name}.jsonl`),
      `${JSON.stringify({ ...record, cwd, timestamp: new Date().toISOString() })}\n`,
    );
  const user = (content) => add({ type: "user", message: { role: "user", content } });
  const agent = (block, tokens) =>
    add({
      type: "assistant",
      message: { model: "claude-sonnet-4-6", content: [block], usage: { input_tokens: tokens } },
    });
  return {
    turn(prompt, tokens, text = "Done.") {
      user(prompt);
      agent({ type: "text", text }, tokens);
    },
    tool(name, input, content) {
      agent({ type: "tool_use", id: "call", name, input });
      user([{ type: "tool_result", tool_use_id: "call", content }]);
    },
    compact: () => add({ type: "system", subtype: "compact_boundary" }),
  };
}
