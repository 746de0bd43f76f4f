-- Does in Neovim what a user would, and prints what was shown.
-- luacheck: globals vim

local function wait(what, look)
  local found
  assert(vim.wait(120000, function()
    found = look()
    return found
  end, 10), 'no ' .. what)
  return found
end

local function hover()
  vim.api.nvim_win_set_cursor(0, { 4, 8 })
  vim.lsp.buf.hover()
  return wait('hover', function()
    for _, window in ipairs(vim.api.nvim_list_wins()) do
      if vim.api.nvim_win_get_config(window).relative ~= '' then
        return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), '\n')
      end
    end
  end)
end

local function fix(finding)
  vim.ui.select = function(choices, _, choose) choose(choices[1], 1) end
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  vim.lsp.buf.code_action()
  wait('fix', function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
  vim.cmd('silent write')
end

-- A Neovim that cannot show hints can still ask for them.
local function hints()
  if vim.fn.has('nvim-0.11') == 1 then
    return vim.tbl_map(function(it) return it.inlay_hint end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
  end
  local range = { start = { line = 0, character = 0 }, ['end'] = { line = vim.fn.line('$'), character = 0 } }
  local params = { textDocument = vim.lsp.util.make_text_document_params(), range = range }
  local _, reply = next(vim.lsp.buf_request_sync(0, 'textDocument/inlayHint', params, 120000))
  return reply.result
end

local function session()
  local seen = {}
  local findings = wait('diagnostics', function() return vim.diagnostic.get(0)[1] and vim.diagnostic.get(0) end)
  local function named(it) return (it.lnum + 1) .. ' ' .. (it.code or it.user_data.lsp.code) end
  seen.findings = vim.tbl_map(named, findings)
  seen.hover = hover()
  fix(findings[1])
  seen.hints = wait('hint for the mended loop', function()
    local shown = vim.tbl_map(function(it) return (it.position.line + 1) .. ' ' .. it.label end, hints())
    return vim.tbl_contains(shown, '9 sum') and shown
  end)
  return seen
end

local is_done, seen = pcall(session)
io.stdout:write(vim.fn.json_encode(is_done and seen or { error = seen }))
vim.cmd('qall!')
