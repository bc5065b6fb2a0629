//! Outputs: links, streams, modes and names.

#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use op_io::{check_is_no_input, check_writable, replace};
use opwright::Result;

fn write(path: &Path) -> Result<()> {
    check_writable(path)?;
    replace(path, |file| file.write_all(b"new\n"))
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode()
}

#[test]
fn a_link_is_followed_and_its_target_gets_the_usual_mode() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let [link, middle, target, usual] =
        ["link", "in/middle", "in/target", "usual"].map(|it| folder.path().join(it));
    fs::create_dir(folder.path().join("in")).unwrap();
    symlink("in/middle", &link).unwrap();
    symlink("target", &middle).unwrap();
    File::create(&usual).unwrap();
    write(&link)?;
    assert!(link.is_symlink() && middle.is_symlink());
    assert_eq!((fs::read(&target).unwrap(), mode(&target)), (b"new\n".into(), mode(&usual)));

    fs::set_permissions(&target, Permissions::from_mode(0o600)).unwrap();
    write(&link)?;
    assert_eq!((link.is_symlink(), mode(&target) & 0o777), (true, 0o600));
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn an_open_stream_is_written_to_at_its_own_place() -> Result<()> {
    use std::os::fd::AsRawFd;
    let folder = tempfile::tempdir().unwrap();
    let [log, link] = ["log", "link"].map(|it| folder.path().join(it));
    let mut open = File::create(&log).unwrap();
    symlink(format!("/proc/self/fd/{}", open.as_raw_fd()), &link).unwrap();
    open.write_all(b"before\n").unwrap();
    write(&link).and_then(|()| write(&link))?;
    open.write_all(b"after\n").unwrap();
    assert_eq!(fs::read_to_string(log).unwrap(), "before\nnew\nnew\nafter\n");
    assert!(link.is_symlink());
    Ok(())
}

#[test]
fn what_cannot_be_written_is_refused_before_the_job() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("kept"), "earlier").unwrap();
    fs::set_permissions(at("kept"), Permissions::from_mode(0o444)).unwrap();
    symlink("loop", at("loop")).unwrap();
    symlink("nowhere/file", at("astray")).unwrap();
    for name in ["kept", "loop", "astray", "", "new/", "kept/file", &"n".repeat(256)] {
        let error = check_writable(&at(name)).unwrap_err().to_string();
        assert!(error.starts_with("cannot write") && write(&at(name)).is_err(), "{name}");
    }
    assert_eq!(fs::read(at("kept")).unwrap(), b"earlier");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    assert_eq!(write(&at(&"n".repeat(255))), Ok(()));
}

#[test]
fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["out", "out.gz"] {
        let path = folder.path().join(name);
        fs::write(&path, "earlier").unwrap();
        let fail =
            |file: &mut dyn Write| file.write_all(&[7; 1 << 20]).and(Err(io::Error::other("no")));
        assert!(replace(&path, fail).is_err());
        assert_eq!(fs::read(path).unwrap(), b"earlier");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn an_input_is_known_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let [input, hard, soft, other] =
        ["input", "hard", "soft", "other"].map(|it| folder.path().join(it));
    [&input, &other].into_iter().for_each(|path| fs::write(path, "same").unwrap());
    fs::hard_link(&input, &hard).unwrap();
    symlink(&input, &soft).unwrap();
    for name in [&input, &hard, &soft] {
        assert!(check_is_no_input(name, [&other, &input]).is_err());
        assert!(check_is_no_input(&input, [name]).is_err());
        assert_eq!(check_is_no_input(&other, [name]), Ok(()));
    }
}
