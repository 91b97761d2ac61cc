//! Windows's Modern Standby freezes every program, but not the clock that leases run by. So a
//! sidecar watches for gaps in its own time, and after one every lease starts afresh.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use workflow_base::{platform, private};

use super::presence::FOLDER;

const LOOK_EVERY: Duration = Duration::from_secs(10);

const SHORTEST_STANDBY_MILLISECONDS: i64 = 40_000;

static WATCH: Mutex<Watch> = Mutex::new(Watch { notes: Vec::new(), last_look: 0 });

struct Watch {
    /// One for each store that this process has claimed in.
    notes: Vec<PathBuf>,
    last_look: i64,
}

impl Watch {
    fn look_at(&mut self, now: i64) {
        if now - std::mem::replace(&mut self.last_look, now) > SHORTEST_STANDBY_MILLISECONDS {
            for note in &self.notes {
                let _ = private::replace(note, &now.to_string());
            }
        }
    }
}

fn look() -> MutexGuard<'static, Watch> {
    let mut watch = WATCH.lock().unwrap_or_else(PoisonError::into_inner);
    watch.look_at(platform::time_awake().as_millis() as i64);
    watch
}

pub(super) fn watch_for(data_folder: &Path) {
    let mut watch = look();
    if watch.notes.is_empty() {
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(LOOK_EVERY);
                drop(look());
            }
        });
    }
    watch.notes.push(note_in(data_folder));
}

/// When the last standby ended, on the clock of leases.
pub(crate) fn ended_at(data_folder: &Path) -> Option<i64> {
    // A claim may be thawed before the watching thread is.
    drop(look());
    fs::read_to_string(note_in(data_folder)).ok()?.parse().ok()
}

fn note_in(data_folder: &Path) -> PathBuf {
    data_folder.join(FOLDER).join("woke")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_gap_between_two_looks_is_a_standby() {
        let folder = tempfile::tempdir().unwrap();
        let mut watch = Watch { notes: vec![note_in(folder.path())], last_look: 0 };
        fs::create_dir(watch.notes[0].parent().unwrap()).unwrap();
        (1..=400).for_each(|look| watch.look_at(look * 10_000));
        assert_eq!(ended_at(folder.path()), None);
        [9_000_000, 9_010_000].into_iter().for_each(|now| watch.look_at(now));
        assert_eq!(ended_at(folder.path()), Some(9_000_000));
    }
}
