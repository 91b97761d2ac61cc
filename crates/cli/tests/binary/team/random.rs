//! The core's model of three copies, with the built program and git between them.

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use workflow_core::Store;

use super::faults::LOSES_REPLY;
use super::model::{self, PEOPLE, Weather};
use super::{Host, Person, team};

struct Team {
    stores: [Store; 3],
    people: [Person; 3],
    host: Host,
}

impl model::Team for Team {
    fn store(&mut self, copy: usize) -> &mut Store {
        &mut self.stores[copy]
    }

    fn sync(&mut self, copy: usize, weather: Weather) {
        let person = &self.people[copy];
        match weather {
            Weather::Fine => drop(person.sync()),
            Weather::Outage => drop(self.host.while_away(|| person.refused(&["sync"]))),
            Weather::LostReply => {
                person.wrap_git(LOSES_REPLY);
                person.attempt(&["sync"]);
                person.unwrap_git();
                let _ = std::fs::remove_file(person.scratch.home.join("down"));
            }
        }
    }
}

#[test]
fn three_copies_end_equal_and_acyclic_with_no_text_lost() {
    let cases = std::env::var("PROPTEST_CASES").map_or(10, |cases| cases.parse().unwrap());
    let config =
        Config { cases, max_shrink_iters: 0, failure_persistence: None, ..Config::default() };
    let check = |steps: Vec<model::Step>| {
        let (host, people) = team(PEOPLE, model::first_plan()["tasks"].take());
        let stores =
            people.each_ref().map(|it| Store::open(it.scratch.store().parent().unwrap()).unwrap());
        model::run(&mut Team { stores, people, host }, &steps);
        Ok(())
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner.run(&model::steps(120), check).unwrap();
}
