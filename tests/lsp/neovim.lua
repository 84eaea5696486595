-- Opens src/reminders.ts in the current folder, and prints its diagnostics and one hover as JSON.
vim.lsp.config("stilltrue", { cmd = { arg[1], "-m", "stilltrue", "lsp" }, root_markers = { "stilltrue.toml", ".git" } })
vim.lsp.enable("stilltrue")
vim.cmd.edit("src/reminders.ts")
vim.bo.filetype = "typescript"
vim.api.nvim_buf_set_lines(0, 0, 1, false, { '/* 🚀 */ import axios from "axios";' })

local function on_first_line()
  return vim.diagnostic.get(0, { lnum = 0 })[1]
end
assert(vim.wait(30000, function() return on_first_line() and on_first_line().col > 20 end), "no diagnostic came")

vim.fn.search("formatCurrency(")
local answers = vim.lsp.buf_request_sync(0, "textDocument/hover", function(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end, 30000)

local found = on_first_line()
io.stdout:write(vim.json.encode({
  rule = found.code,
  marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1],
  hover = select(2, next(answers)).result.contents.value,
}))
