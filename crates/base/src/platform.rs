//! What differs between operating systems.

pub use system::{file_number, last_change, sync_folder_of};
pub(crate) use system::{private_file_options, private_folder_builder};

/// Whether the names that Windows reserves cannot be opened as files here.
pub const HAS_WINDOWS_FILE_NAMES: bool = cfg!(windows);

/// Whether the usual file system takes `Main.rs` for `main.rs`.
pub const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Whether the machine can sleep while its clock goes on, as in Windows's Modern Standby.
pub const SLEEPS_WITH_CLOCK_RUNNING: bool = cfg!(windows);

/// The clock that leases run by.
pub fn time_awake() -> std::time::Duration {
    std::time::Duration::from_nanos(zeitstempel::now_awake())
}

/// For a process that lives long, before it starts a thread. glibc gives each thread a heap of its
/// own, and each would grow to hold SQLite's caches, which pass from thread to thread.
pub fn use_one_heap() {
    // SAFETY: it only sets a limit of the allocator, and no other thread runs yet.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// On Windows, agents work in Git Bash, which writes `C:/x` as `/c/x`.
pub fn from_git_bash(path: &str) -> Option<String> {
    let (drive, rest) = path.strip_prefix('/').filter(|_| cfg!(windows))?.split_once('/')?;
    let is_drive = drive.len() == 1 && drive.bytes().all(|letter| letter.is_ascii_alphabetic());
    is_drive.then(|| format!("{drive}:/{rest}"))
}

/// The [`file_number`] of what is at a path, without asking for its times. Once they are asked
/// for, Linux 6.13 and later stamp the next write anew, and its sync has the inode to save too.
pub fn file_number_at(path: &std::path::Path) -> Option<(u64, u64)> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxFlags, makedev, statx};
        if let Ok(found) = statx(CWD, path, AtFlags::empty(), StatxFlags::INO) {
            return Some((makedev(found.stx_dev_major, found.stx_dev_minor), found.stx_ino));
        }
    }
    path.metadata().ok().as_ref().map(file_number)
}

/// Started by the window on Windows, a program would otherwise flash a console.
pub fn command_without_window(program: impl AsRef<std::ffi::OsStr>) -> std::process::Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = std::process::Command::new(program);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

#[cfg(unix)]
mod system {
    use std::fs::{DirBuilder, File, Metadata, OpenOptions};
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
    use std::path::Path;
    use std::time::{Duration, SystemTime};

    pub(crate) fn private_folder_builder() -> DirBuilder {
        let mut builder = DirBuilder::new();
        builder.mode(0o700);
        builder
    }

    pub(crate) fn private_file_options() -> OpenOptions {
        let mut options = OpenOptions::new();
        options.mode(0o600);
        options
    }

    pub fn file_number(file: &Metadata) -> (u64, u64) {
        (file.dev(), file.ino())
    }

    /// A move counts, and so does a copy that keeps the old time.
    pub fn last_change(file: &Metadata) -> Option<SystemTime> {
        Some(
            SystemTime::UNIX_EPOCH
                + Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec() as u32),
        )
    }

    /// Makes a new name outlast a power cut. Not every file system can.
    pub fn sync_folder_of(path: &Path) {
        let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
    }
}

/// On Windows, what is created takes the permissions of the folder above it.
#[cfg(not(unix))]
mod system {
    use std::fs::{DirBuilder, Metadata, OpenOptions};
    use std::path::Path;

    pub(crate) fn private_folder_builder() -> DirBuilder {
        DirBuilder::new()
    }

    pub(crate) fn private_file_options() -> OpenOptions {
        OpenOptions::new()
    }

    /// One number serves for all, since a file that SQLite has open cannot be replaced.
    pub fn file_number(_: &Metadata) -> (u64, u64) {
        (0, 0)
    }

    /// A copy keeps the old time of change, and has a new one of creation.
    pub fn last_change(file: &Metadata) -> Option<std::time::SystemTime> {
        file.modified().ok().max(file.created().ok())
    }

    /// NTFS keeps a journal of names.
    pub fn sync_folder_of(_: &Path) {}
}
