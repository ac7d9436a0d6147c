//! The ways of installing that docs/installing.md gives. These tests need git, tar and xz.

#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const PACKAGE: &str = "networmrace-1.2.3-linux-x86_64";

fn run(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", stderr(&output));
    output
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

fn find_program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|program| program.is_file())
}

/// A scratch home folder, and a downloaded tarball with a stand-in for the executable.
struct User {
    scratch: TempDir,
    home: PathBuf,
    downloads: PathBuf,
}

impl User {
    fn new(name: &str) -> User {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().join(name);
        let downloads = home.join("Downloads");
        fs::create_dir_all(&downloads).unwrap();
        let user = User { scratch, home, downloads };
        user.download("the game");
        user
    }

    /// Makes the tarball, laid out as packaging/linux/build does it.
    fn download(&self, executable: &str) {
        let package = self.scratch.path().join(PACKAGE);
        write(&package.join("bin/networmrace"), executable);
        write(&package.join("share/doc/networmrace/README.md"), "the manual");
        for (name, folder) in [
            ("install", ""),
            ("networmrace.desktop", "share/applications"),
            ("networmrace-replay.desktop", "share/applications"),
            ("networmrace.xml", "share/mime/packages"),
        ] {
            let folder = package.join(folder);
            fs::create_dir_all(&folder).unwrap();
            fs::copy(Path::new(REPOSITORY).join("packaging/linux").join(name), folder.join(name)).unwrap();
        }
        let tarball = self.downloads.join(format!("{PACKAGE}.tar.xz"));
        run(Command::new("tar").arg("-cJf").arg(tarball).arg(PACKAGE).current_dir(&self.scratch));
    }

    /// Returns the manual's command for the tarball, ready to run as this user.
    fn install_command(&self) -> Command {
        let manual = read(&Path::new(REPOSITORY).join("docs/installing.md"));
        let documented = manual.split('`').find(|code| code.starts_with("tar ")).unwrap();
        let mut command = Command::new("/bin/sh");
        command.args(["-c", documented]).current_dir(&self.downloads);
        command.env("HOME", &self.home).env_remove("XDG_DATA_HOME");
        command
    }
}

#[test]
fn installing_and_upgrading_keep_links_modes_and_other_files() {
    let user = User::new("ada");
    let bin = user.home.join(".local/bin");
    let share = user.home.join(".local/share");
    let dotfiles = user.home.join("dotfiles");
    write(&dotfiles.join("tool"), "another program");
    write(&share.join("doc/notes"), "another file");
    symlink(&dotfiles, &bin).unwrap();
    let private_folders = [&dotfiles, &share, &share.join("doc")];
    for folder in private_folders {
        fs::set_permissions(folder, Permissions::from_mode(0o700)).unwrap();
    }

    for version in ["the game", "a newer game"] {
        user.download(version);
        run(&mut user.install_command());

        assert!(bin.is_symlink());
        for folder in private_folders {
            assert_eq!(mode(folder), 0o700, "{}", folder.display());
        }
        assert_eq!(read(&bin.join("tool")), "another program");
        assert_eq!(read(&share.join("doc/notes")), "another file");
        assert_eq!(read(&bin.join("networmrace")), version);
        assert_eq!(mode(&bin.join("networmrace")), 0o755);
        assert_eq!(read(&share.join("doc/networmrace/README.md")), "the manual");
    }
}

#[test]
fn the_desktop_learns_to_open_replays_with_the_installed_game() {
    let user = User::new("ada");
    let share = user.home.join("data");
    let output = run(user.install_command().env("XDG_DATA_HOME", &share));

    assert!(!user.home.join(".local/share").exists());
    let entry = read(&share.join("applications/networmrace-replay.desktop"));
    assert!(entry.contains("/ada/.local/bin/networmrace") && entry.contains(" replay %f\n"), "{entry}");
    for (program, index, line) in [
        ("update-mime-database", "mime/globs2", "application/x-wormreplay:*.wormreplay"),
        ("update-desktop-database", "applications/mimeinfo.cache", "x-wormreplay=networmrace-replay.desktop"),
    ] {
        if find_program(program).is_some() {
            assert!(read(&share.join(index)).contains(line), "{index}");
        } else {
            assert!(stderr(&output).contains(program));
        }
    }
}

#[test]
fn the_menu_entry_quotes_an_unusual_home_folder() {
    let user = User::new("Ada's $5 home");
    run(&mut user.install_command());

    let entry = read(&user.home.join(".local/share/applications/networmrace.desktop"));
    let expected = format!(r#"Exec="{}/Ada's \\$5 home/.local/bin/networmrace""#, user.scratch.path().display());
    assert!(entry.lines().any(|line| line == expected), "{entry}");
}

#[test]
fn without_the_desktop_tools_the_game_is_installed_and_they_are_named() {
    let user = User::new("ada");
    let tools = user.scratch.path().join("tools");
    fs::create_dir(&tools).unwrap();
    for name in ["basename", "dirname", "find", "install", "mkdir", "sed", "tar", "touch", "xz"] {
        symlink(find_program(name).unwrap(), tools.join(name)).unwrap();
    }
    let warnings = stderr(&run(user.install_command().env("PATH", &tools)));

    assert_eq!(read(&user.home.join(".local/bin/networmrace")), "the game");
    assert!(warnings.contains("shared-mime-info") && warnings.contains("desktop-file-utils"), "{warnings}");
}

#[test]
fn with_two_versions_unpacked_the_older_is_not_installed_by_mistake() {
    let user = User::new("ada");
    run(&mut user.install_command());
    fs::rename(user.downloads.join(PACKAGE), user.downloads.join("networmrace-1.0.0-linux-x86_64")).unwrap();
    user.download("a newer game");
    let output = user.install_command().output().unwrap();

    assert!(!output.status.success());
    assert!(stderr(&output).contains("several versions"), "{}", stderr(&output));
}

#[test]
fn cargo_install_from_git_needs_no_package_name() {
    let scratch = tempfile::tempdir().unwrap();
    let copy = scratch.path().join("repository.git");
    let commit = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--message=Copy"];
    for arguments in [&["init"][..], &["add", "--all"], &commit] {
        let mut git = Command::new("git");
        // The user's own settings, such as signed commits, must not apply.
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.env("GIT_DIR", &copy).env("GIT_WORK_TREE", REPOSITORY);
        run(git.args(arguments).current_dir(REPOSITORY));
    }

    // A file in the executable's place stops cargo once it has chosen the package, before any download or build.
    let cargo_home = scratch.path().join("cargo");
    write(&cargo_home.join("bin/networmrace"), "");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["install", "--locked", "--git", &format!("file://{}", copy.display())]);
    cargo.arg("--root").arg(&cargo_home).env("CARGO_HOME", &cargo_home).current_dir(&scratch);
    let messages = stderr(&cargo.output().unwrap());
    assert!(messages.contains("binary `networmrace` already exists"), "{messages}");
}
