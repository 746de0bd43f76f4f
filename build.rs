//! `include_dir!` cannot tell cargo what it read, so an edited or added plan file is noticed here.

fn main() {
    println!("cargo::rerun-if-changed=plan-library");
}
