use std::fs;
use std::path::{Path, PathBuf};

use plansight_library::{Key, Library, Store};
use plansight_model::index::SignatureIndex;
use plansight_model::plan::{Header, Plan, Plans};
use tempfile::TempDir;

fn store(folder: &Path, build: u32) -> Store {
    Store::new(folder.to_owned(), Key::of(build))
}

fn keys(names: &[&str]) -> Vec<Key> {
    names.iter().map(Key::of).collect()
}

fn save(store: &Store, names: &[&str]) {
    let plan = |name: &&str| Plan { name: (*name).into(), header: Header::default(), forms: vec![], bugs: vec![] };
    let plans: Plans = names.iter().map(plan).collect();
    store.save(&keys(names), &keys(names), &Library { index: SignatureIndex::new(&plans), plans });
}

/// The names of the plans that came back, and whether an index did.
fn load(store: &Store, names: &[&str]) -> (Vec<String>, bool) {
    let stored = store.load(&keys(names));
    (stored.plans.into_iter().flatten().map(|plan| plan.name.to_string()).collect(), stored.index.is_some())
}

fn stores_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

#[test]
fn plans_come_back_by_key_and_the_index_only_with_all_its_keys() {
    let folder = TempDir::new().unwrap();
    let store = store(folder.path(), 1);
    assert_eq!(load(&store, &["a", "b"]), (vec![], false));
    save(&store, &["a", "b"]);
    assert_eq!(load(&store, &["a", "b"]), (vec!["a".into(), "b".into()], true));
    assert_eq!(load(&store, &["a", "edited"]), (vec!["a".into()], false));
}

#[test]
fn another_build_reads_nothing() {
    let folder = TempDir::new().unwrap();
    save(&store(folder.path(), 1), &["a"]);
    assert_eq!(load(&store(folder.path(), 2), &["a"]), (vec![], false));
}

#[test]
fn old_builds_are_pruned_and_other_folders_are_left() {
    let folder = TempDir::new().unwrap();
    let foreign = folder.path().join("cafe");
    fs::create_dir(&foreign).unwrap();
    (0..7).for_each(|build| save(&store(folder.path(), build), &["a"]));
    assert_eq!(stores_in(folder.path()).len(), 5);
    assert!(foreign.exists());
}

#[test]
fn two_libraries_share_a_store_until_too_much_of_it_is_stale() {
    let folder = TempDir::new().unwrap();
    let store = store(folder.path(), 1);
    save(&store, &["a"]);
    let many: Vec<_> = (0..100).map(|n| n.to_string()).collect();
    let many: Vec<_> = many.iter().map(String::as_str).collect();
    save(&store, &many);
    assert_eq!(load(&store, &["a"]), (vec!["a".into()], true));
    save(&store, &["b"]);
    assert_eq!(load(&store, &many), (vec![], false));
    assert_eq!(load(&store, &["b"]), (vec!["b".into()], true));
}

#[test]
fn a_damaged_store_is_rebuilt() {
    let damages: [fn(Vec<u8>) -> Vec<u8>; 3] =
        [|_| b"rubbish".to_vec(), |bytes| bytes[..bytes.len().min(60)].to_vec(), |bytes| vec![0xa5; bytes.len()]];
    for (damage, part) in damages.into_iter().flat_map(|damage| ["db", "conf", "snap"].map(|part| (damage, part))) {
        let folder = TempDir::new().unwrap();
        let store = store(folder.path(), 1);
        save(&store, &["a"]);
        // sled writes its snapshot when it next opens the store.
        load(&store, &["a"]);
        let mut files = fs::read_dir(&stores_in(folder.path())[0]).unwrap().map(Result::unwrap);
        let file = files.find(|file| file.file_name().to_string_lossy().starts_with(part)).unwrap().path();
        fs::write(&file, damage(fs::read(&file).unwrap())).unwrap();

        load(&store, &["a"]);
        save(&store, &["a"]);
        assert_eq!(load(&store, &["a"]), (vec!["a".into()], true), "after damage to {part}");
    }
}

#[test]
fn an_unusable_folder_holds_nothing() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let store = store(&folder.path().join("file/cache"), 1);
    save(&store, &["a"]);
    assert_eq!(load(&store, &["a"]), (vec![], false));
}

#[test]
fn a_lock_that_is_never_released_does_not_hang_a_reader() {
    let folder = TempDir::new().unwrap();
    let store = store(folder.path(), 1);
    save(&store, &["a"]);
    let lock = fs::File::open(folder.path().join("lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(load(&store, &["a"]), (vec![], false));
}
