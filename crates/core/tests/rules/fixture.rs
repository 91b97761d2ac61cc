//! A store whose clock starts at noon on 2030-01-01, and moves only when told to.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use workflow_core::Timestamp;

use crate::support::*;

pub const MINUTE: i64 = 60_000;
pub const DAY: i64 = 24 * 60 * MINUTE;

/// It is used as its [`Client::in_plan`].
pub struct Fixture {
    pub client: Client,
    pub folder: tempfile::TempDir,
    time: Arc<Time>,
}

struct Time {
    of_day: AtomicI64,
    awake: AtomicI64,
}

impl Fixture {
    pub fn with_plan(tasks: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let time = Arc::new(Time { of_day: 1_893_499_200_000.into(), awake: 0.into() });
        let mut fixture =
            Self { client: Client::in_plan(open(folder.path(), &time)), folder, time };
        fixture.create("Plan", tasks);
        fixture
    }

    /// Another, empty store on the same clock.
    pub fn sibling(&self) -> Self {
        let (folder, time) = (tempfile::tempdir().unwrap(), self.time.clone());
        Self { client: Client::in_plan(open(folder.path(), &time)), folder, time }
    }

    pub fn wait(&self, milliseconds: i64) {
        self.sleep(milliseconds);
        self.time.awake.fetch_add(milliseconds, Ordering::Relaxed);
    }

    /// As a machine does with its lid closed.
    pub fn sleep(&self, milliseconds: i64) {
        self.time.of_day.fetch_add(milliseconds, Ordering::Relaxed);
    }

    /// Closing the old connection waits for its backup.
    pub fn reopen(&mut self) {
        self.client.store = open(self.folder.path(), &self.time);
    }

    /// Whether any file under its folder, but for backups, has this text in any case once it is closed.
    pub fn leaves_on_disk(self, text: &str) -> bool {
        drop(self.client);
        let mut walk = ignore::WalkBuilder::new(&self.folder);
        walk.standard_filters(false).filter_entry(|it| it.file_name() != "backups");
        let mut files = walk.build().flat_map(|it| std::fs::read(it.unwrap().path()));
        let text = text.to_lowercase();
        files.any(|bytes| String::from_utf8_lossy(&bytes).to_lowercase().contains(&text))
    }

    /// Returns the change's position.
    pub fn set_by_hand(&mut self, task: u32, status: Status) -> i64 {
        self.change_by_hand(&[id(task)], json!({ "status": status })).unwrap().position.unwrap()
    }

    pub fn add_named(&mut self, name: &str) -> String {
        self.add(json!(name)).task_ids[0].to_string()
    }
}

impl Deref for Fixture {
    type Target = Client;
    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Fixture {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}

fn open(folder: &std::path::Path, time: &Arc<Time>) -> Store {
    let (time, waking) = (time.clone(), time.clone());
    Store::open(folder)
        .unwrap()
        .with_clock(move || Timestamp(time.of_day.load(Ordering::Relaxed)))
        .with_waking_clock(move || {
            Duration::from_millis(waking.awake.load(Ordering::Relaxed) as u64)
        })
}
