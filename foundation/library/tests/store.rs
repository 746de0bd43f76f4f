use std::fs;
use std::path::{Path, PathBuf};

use plansight_library::{Body, Key, Store};
use tempfile::TempDir;

fn store(folder: &Path, build: u32) -> Store {
    Store::new(folder.to_owned(), Key::of(build))
}

/// Each name is a record, and in capitals its body.
fn save(store: &Store, shelf: &str, names: &[&str]) {
    store.save(Key::of(shelf), &names.iter().map(|it| (it, Body::encode(&it.to_uppercase()))).collect::<Vec<_>>());
}

fn shelf(store: &Store, shelf: &str) -> Vec<(String, Body)> {
    store.load(&[Key::of(shelf)]).remove(0)
}

fn load(store: &Store, name: &str) -> Vec<String> {
    shelf(store, name).iter().filter_map(|(record, body)| Some(record.clone() + &body.decode::<String>()?)).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn stores_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| path.is_dir()).collect()
}

#[test]
fn each_shelf_gives_back_what_was_last_saved_on_it() {
    let folder = TempDir::new().unwrap();
    let store = store(folder.path(), 1);
    assert!(load(&store, "one").is_empty());
    save(&store, "one", &["a", "b"]);
    save(&store, "two", &["c"]);
    assert_eq!(load(&store, "one"), ["aA", "bB"]);
    save(&store, "one", &["d"]);
    assert_eq!([load(&store, "one"), load(&store, "two")], [["dD"], ["cC"]]);
}

#[cfg(unix)]
#[test]
fn a_body_can_be_read_after_its_shelf_has_been_replaced() {
    let folder = TempDir::new().unwrap();
    let store = store(folder.path(), 1);
    save(&store, "one", &["a"]);
    let old = shelf(&store, "one");
    save(&store, "one", &["other"]);
    assert_eq!(old[0].1.decode::<String>().unwrap(), "A");
}

#[test]
fn another_build_reads_nothing() {
    let folder = TempDir::new().unwrap();
    save(&store(folder.path(), 1), "one", &["a"]);
    assert!(load(&store(folder.path(), 2), "one").is_empty());
}

#[test]
fn a_store_of_another_format_is_rebuilt() {
    let folder = TempDir::new().unwrap();
    let store = store(folder.path(), 1);
    save(&store, "one", &["a"]);
    let path = stores_in(folder.path())[0].join("index");
    let db = std::iter::repeat_with(|| sled::open(&path)).take(100_000).find_map(Result::ok).unwrap();
    db.insert("format", "0").and_then(|_| db.flush()).unwrap();
    drop(db);
    assert!(load(&store, "one").is_empty());
    save(&store, "one", &["a"]);
    assert_eq!(load(&store, "one"), ["aA"]);
}

#[test]
fn old_builds_are_pruned_and_other_folders_are_left() {
    let folder = TempDir::new().unwrap();
    let foreign = folder.path().join("cafe");
    fs::create_dir(&foreign).unwrap();
    (0..7).for_each(|build| save(&store(folder.path(), build), "one", &["a"]));
    assert_eq!(stores_in(folder.path()).len(), 5);
    assert!(foreign.exists());
}

#[test]
fn a_damaged_store_is_rebuilt() {
    let damages: [fn(Vec<u8>) -> Vec<u8>; 4] = [
        |_| b"rubbish".to_vec(),
        |bytes| bytes[..bytes.len().min(60)].to_vec(),
        |bytes| vec![0xa5; bytes.len()],
        |bytes| bytes.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == 1)).collect(),
    ];
    let parts = [("index", "db"), ("index", "conf"), ("index", "snap"), ("packs", "")];
    for (damage, (within, part)) in damages.into_iter().flat_map(|damage| parts.map(|part| (damage, part))) {
        let folder = TempDir::new().unwrap();
        let store = store(folder.path(), 1);
        save(&store, "one", &["a"]);
        // sled writes its snapshot when it next opens the store.
        load(&store, "one");
        let files = entries(&stores_in(folder.path())[0].join(within));
        let file = files.iter().find(|file| file.file_name().unwrap().to_string_lossy().starts_with(part)).unwrap();
        fs::write(file, damage(fs::read(file).unwrap())).unwrap();

        assert!(load(&store, "one").iter().all(|it| it == "aA"), "damage to {within}/{part} was believed");
        save(&store, "one", &["a"]);
        assert_eq!(load(&store, "one"), ["aA"], "after damage to {within}/{part}");
    }
}

#[test]
fn an_unusable_folder_holds_nothing() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let store = store(&folder.path().join("file/cache"), 1);
    save(&store, "one", &["a"]);
    assert!(load(&store, "one").is_empty());
}

#[test]
fn a_lock_that_is_never_released_does_not_hang_a_reader() {
    let folder = TempDir::new().unwrap();
    let store = store(folder.path(), 1);
    save(&store, "one", &["a"]);
    let lock = fs::File::open(folder.path().join("lock")).unwrap();
    lock.lock().unwrap();
    assert!(load(&store, "one").is_empty());
}
