//! Reads a run's facts from Prow's files and from OpenShift's configuration objects.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

use super::given_facts::result;
use super::source::{Source, StreamId};
use crate::model::{Fact, Facts, RunResult};

pub const PROW_FILES: [&str; 3] = ["finished.json", "started.json", "prowjob.json"];
pub const KINDS: [&str; 3] = ["ClusterVersion", "Infrastructure", "Network"];

/// Lower wins: nearest the root, then the more direct file, then a failure over a pass, then the first.
type Rank = (usize, bool, bool, StreamId);

/// What the files say about each fact.
#[derive(Default)]
pub struct Claims {
    best: BTreeMap<Fact, (Rank, String)>,
}

impl Claims {
    fn offer(&mut self, fact: Fact, claim: (Rank, String)) {
        if self.best.get(&fact).is_none_or(|best| claim.0 < best.0) {
            self.best.insert(fact, claim);
        }
    }

    fn claim(&mut self, source: &Source, fact: Fact, value: Option<&str>) {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            let rank = (source.depth(), source.name() == "prowjob.json", value == "passed", source.id);
            self.offer(fact, (rank, value.to_owned()));
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        other.best.into_iter().for_each(|(fact, claim)| self.offer(fact, claim));
    }

    pub(super) fn read_prow(&mut self, source: &Source, name: &str, file: &Value) {
        match name {
            "started.json" => {
                let started =
                    file["timestamp"].as_i64().and_then(|seconds| Timestamp::from_second(seconds).ok());
                self.claim(source, Fact::Started, started.map(|time| time.to_string()).as_deref());
                self.read_started_refs(source, file);
            }
            "finished.json" => {
                let passed = file["passed"].as_bool().map(|passed| if passed { "passed" } else { "failed" });
                self.claim(source, Fact::Result, result_of(&file["result"]).or(passed));
            }
            _ => self.read_prow_job(source, file),
        }
    }

    fn read_prow_job(&mut self, source: &Source, file: &Value) {
        let status = &file["status"];
        self.claim(source, Fact::Job, file["spec"]["job"].as_str());
        self.claim(source, Fact::Url, status["url"].as_str());
        self.claim(source, Fact::Started, status["startTime"].as_str());
        self.claim(source, Fact::Result, result_of(&status["state"]));
        let time = |key: &str| status[key].as_str()?.parse::<Timestamp>().ok();
        if let (Some(start), Some(end)) = (time("startTime"), time("completionTime")) {
            let seconds = end.duration_since(start).as_secs().max(0);
            self.claim(source, Fact::Duration, Some(&seconds.to_string()));
        }

        let refs = &file["spec"]["refs"];
        if let (Some(org), Some(repo)) = (refs["org"].as_str(), refs["repo"].as_str()) {
            self.claim(source, Fact::Project, Some(&format!("{org}/{repo}")));
        }
        let pulls = refs["pulls"].as_array().map_or(&[][..], Vec::as_slice);
        if let [only] = pulls {
            self.claim(source, Fact::Branch, only["head_ref"].as_str());
        }
        let pulls = pulls.iter().map(|pull| (pull["number"].to_string(), pull["sha"].as_str()));
        self.claim_refs(source, refs["base_ref"].as_str(), refs["base_sha"].as_str(), pulls.collect());
    }

    /// `started.json` names what was checked out as `main:4be1f0c,1234:9d2e7aa`: the base, then each change.
    fn read_started_refs(&mut self, source: &Source, file: &Value) {
        let Some(repos) = file["repos"].as_object() else { return };
        let specs: Vec<&str> = repos.values().filter_map(Value::as_str).collect();
        let tested =
            specs.iter().find(|spec| spec.contains(',')).or(specs.first().filter(|_| specs.len() == 1));
        let mut refs = tested.into_iter().flat_map(|spec| spec.split(',')).map(|own| {
            let mut parts = own.split(':');
            (parts.next().unwrap_or_default().to_owned(), parts.next())
        });
        if let Some((base, commit)) = refs.next() {
            self.claim_refs(source, Some(&base), commit, refs.collect());
        }
    }

    /// Each of `pulls` is a change's number and commit.
    fn claim_refs(
        &mut self,
        source: &Source,
        base: Option<&str>,
        base_commit: Option<&str>,
        pulls: Vec<(String, Option<&str>)>,
    ) {
        match &pulls[..] {
            [] => {
                self.claim(source, Fact::Branch, base);
                self.claim(source, Fact::Commit, base_commit);
            }
            [(number, commit)] => {
                self.claim(source, Fact::Base, base);
                self.claim(source, Fact::Change, Some(number));
                self.claim(source, Fact::Commit, *commit);
            }
            // A batch merges several changes, so it is a run of none of them, nor of the branch.
            _ => self.claim(source, Fact::Base, base),
        }
    }

    pub(super) fn read_object(&mut self, source: &Source, kind: &str, object: &Value) {
        let first = |paths: &[&str]| {
            paths.iter().find_map(|path| object.pointer(path)?.as_str().filter(|text| !text.is_empty()))
        };
        match kind {
            "ClusterVersion" => {
                self.claim(source, Fact::Version, first(&["/status/desired/version"]));
                self.claim(source, Fact::UpgradedFrom, first(&["/status/history/1/version"]));
            }
            "Infrastructure" => {
                let paths = ["/status/platformStatus/type", "/status/platform", "/spec/platformSpec/type"];
                self.claim(source, Fact::Platform, first(&paths));
            }
            "Network" => {
                let paths = ["/status/networkType", "/spec/networkType", "/spec/defaultNetwork/type"];
                self.claim(source, Fact::Network, first(&paths));
            }
            _ => {}
        }
    }

    pub fn facts(&self) -> Facts {
        let depth = |fact| self.best.get(&fact).map(|((depth, ..), _)| *depth);
        // While a job is running only its steps have results, and a step that passed is not a run that passed.
        let is_of_a_step = |fact, value| {
            fact == Fact::Result
                && value == "passed"
                && depth(Fact::Started).is_some()
                && depth(Fact::Started) < depth(fact)
        };
        // A hosted cluster's upgrade is not that of the cluster whose version won.
        let is_of_another_cluster = |fact| {
            fact == Fact::UpgradedFrom && depth(Fact::Version).is_some() && depth(Fact::Version) < depth(fact)
        };
        let kept = self.best.iter().filter(|(fact, (_, value))| {
            !is_of_a_step(**fact, value.as_str()) && !is_of_another_cluster(**fact)
        });
        kept.map(|(fact, (_, value))| (fact.to_string(), value.clone())).collect()
    }
}

fn result_of(word: &Value) -> Option<&'static str> {
    word.as_str().and_then(result).map(RunResult::as_str)
}
