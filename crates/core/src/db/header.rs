//! The first bytes of a database's own file. SQL cannot tell whether they are sound, since it
//! reads the newer copy in the log.

use std::ptr;

use rusqlite::{Connection, ffi};

const MAGIC: &[u8] = b"SQLite format 3\0";

const LENGTH: usize = 32;

pub(super) struct Header([u8; LENGTH]);

impl Header {
    /// Through SQLite's handle, since closing one of our own would drop the process's POSIX
    /// locks. What cannot be read is zeros.
    pub(super) fn of(connection: &Connection) -> Self {
        let mut bytes = [0; LENGTH];
        let mut file: *mut ffi::sqlite3_file = ptr::null_mut();
        // SAFETY: the file lives as long as the connection, which no other thread can be using,
        // and the read is of the buffer's length.
        unsafe {
            let (request, answer) = (ffi::SQLITE_FCNTL_FILE_POINTER, (&raw mut file).cast());
            ffi::sqlite3_file_control(connection.handle(), c"main".as_ptr(), request, answer);
            if let Some(read) = file.as_ref().and_then(|file| file.pMethods.as_ref()?.xRead) {
                read(file, bytes.as_mut_ptr().cast(), LENGTH as i32, 0);
            }
        }
        Self(bytes)
    }

    /// True of a store in use. A backup that was copied over it says otherwise.
    pub(super) fn expects_log(&self) -> bool {
        self.0.starts_with(MAGIC) && self.0[18..20] == [2, 2]
    }

    /// The length that the file has once its last checkpoint is done.
    pub(super) fn promised_bytes(&self) -> u64 {
        let number = |bytes: &[u8]| bytes.iter().fold(0, |n, &byte| n << 8 | u64::from(byte));
        number(&self.0[16..18]) * number(&self.0[28..32])
    }
}
