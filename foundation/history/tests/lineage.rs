use plansight_history::git;
use plansight_history::lineage::Log;

#[test]
fn lines_are_followed_through_shifts_edits_and_uncommitted_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a [1].c");
    let git = |arguments: &[&str]| {
        let settings = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"];
        String::from_utf8(git::run(folder.path(), [&settings, arguments].concat()).unwrap()).unwrap()
    };
    let commit = |text: &str| {
        std::fs::write(&path, text).unwrap();
        git(&["add", "."]);
        git(&["commit", "-m", "Change"]);
        git(&["rev-parse", "--short", "HEAD"]).trim().to_owned()
    };
    git(&["init"]);
    let first = commit("gone();\nopen(first);\nclose(first);\n");
    let second = commit("open(first);\nlock();\nclose(first, 0);\n");
    commit("    open(first);\r\n    lock();\r\n    close(first, 0);\r\n");
    std::fs::write(&path, "fresh();\nopen(first);\nlock();\nclose(first, 0);\n").unwrap();

    let events = |log: &Log, line| -> Vec<_> {
        log.events(line..=line).iter().map(|it| (it.commit.map(String::from), it.is_birth)).collect()
    };
    let log = Log::of(&path, None).unwrap();
    assert_eq!(events(&log, 1), [(None, true)]);
    assert_eq!(events(&log, 2), [(Some(first.clone()), true)]);
    assert_eq!(events(&log, 3), [(Some(second.clone()), true)]);
    assert_eq!(events(&log, 4), [(Some(second), false), (Some(first.clone()), true)]);
    assert_eq!(events(&Log::of(&path, Some(&first)).unwrap(), 3), [(Some(first), true)]);
    assert_eq!(events(&Log::of(&folder.path().join("untracked.c"), None).unwrap(), 1), []);
}
