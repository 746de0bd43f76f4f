//! Compiles the runtime once, so that no run of plansight has to.

use std::{env, path::PathBuf};

fn main() {
    println!("cargo::rerun-if-changed=runtime");
    println!("cargo::rustc-check-cfg=cfg(can_run)");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).expect("cargo sets it");
    if target("OS") != "linux" || !matches!(target("ARCH").as_str(), "x86_64" | "aarch64") {
        return;
    }
    println!("cargo::rustc-cfg=can_run");
    let object = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("runtime.o");
    // Only the compiler is taken from the environment: the runtime relies on exactly these flags.
    let flags = "-c -O2 -fPIC -ffreestanding -fno-stack-protector -fomit-frame-pointer runtime/runtime.c -o";
    let mut compiler = std::process::Command::new(cc::Build::new().get_compiler().path());
    let status = compiler.args(flags.split(' ')).arg(object).status().expect("a C compiler is needed");
    assert!(status.success(), "the runtime does not compile");
}
