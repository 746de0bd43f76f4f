//! A real editor, set up by the lines in the manual.

use std::fs;

use serde_json::json;

use super::MARKS;
use crate::support::{Run, Sandbox, in_repository};

#[test]
#[ignore = "needs Neovim: on the path, or named by $NVIM_PROGRAM"]
fn neovim_gets_hints_hover_diagnostics_and_a_fix() {
    let text = MARKS.replace("for (", "/* é𝄞 */ for (").replace('\n', "\r\n");
    let sandbox = Sandbox::with("élèves 1.c", &text);
    let manual = fs::read_to_string(in_repository("docs/editors.md")).unwrap();
    let blocks = manual.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    for (name, lines) in ["new.lua", "old.lua"].into_iter().zip(blocks) {
        sandbox.write(name, lines);
    }
    sandbox.write("init.lua", "dofile(vim.fn.has('nvim-0.11') == 1 and 'new.lua' or 'old.lua')");
    sandbox.write("user.lua", include_str!("user.lua"));

    let mut neovim =
        sandbox.shell("\"${NVIM_PROGRAM:-nvim}\" --headless -n -i NONE -u init.lua *.c -c 'luafile user.lua'");
    for folder in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
        neovim.env(folder, sandbox.cache());
    }
    let run = Run::of(&mut neovim);
    let seen = run.json();
    assert_eq!(seen["findings"], json!(["10 sum"]), "{run:#?}");
    assert!(seen["hover"].as_str().unwrap().contains("libc has `strlen`"), "{run:#?}");
    assert_eq!(seen["hints"], json!(["2 string-length", "9 sum", "16 calls string-length"]));
    assert_eq!(fs::read_to_string(sandbox.folder().join("élèves 1.c")).unwrap(), text.replace("<=", "<"));
}
