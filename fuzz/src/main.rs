//! Feeds libFuzzer's inputs to the reader that `$READER` names. Its hook ends the process at any panic, even one that
//! plansight would contain.

#![no_main]

mod mutation;

use std::sync::LazyLock;

use plansight::fuzzing::Readers;

type Reader = fn(&Readers, &[u8]) -> bool;

static READERS: LazyLock<Readers> = LazyLock::new(|| Readers::new().expect("the built-in plans load"));
static READER: LazyLock<Reader> = LazyLock::new(|| match std::env::var("READER").as_deref() {
    Ok("c") => Readers::c_text,
    Ok("plan") => Readers::plan_file,
    Ok("coverage") => Readers::coverage_file,
    Ok("diff") => Readers::diff,
    _ => panic!("READER must be c, plan, coverage or diff"),
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&READERS), |bytes: &[u8]| {
    READER(&READERS, bytes);
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.u8(..3) == 0 {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
    }
    let mut text = buffer[..size].to_vec();
    mutation::mutate(&mut text, &mut random);
    text.truncate(most);
    buffer[..text.len()].copy_from_slice(&text);
    text.len()
});
