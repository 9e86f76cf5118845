//! Whether the run holds what a branch would need, so that having no hit means something.

use std::collections::HashSet;

use super::table::{Chosen, HitId, Table};
use crate::input::{Gap, Inventory, Lost, Source};
use crate::matcher::needs::selects;
use crate::signature::{Branch, Clause, Form, Relation};

pub struct Coverage<'a> {
    branch: &'a Branch,
    /// The nodes in whose folders the branch's `files` select something; `None` stands for any other folder.
    folders: HashSet<Option<String>>,
    /// What was not read, and could have held a hit.
    gaps: Vec<&'a Gap>,
}

fn could_hold_hit(gap: &Gap, branch: &Branch) -> bool {
    match gap.lost {
        Lost::Details => false,
        Lost::Objects => matches!(branch.form, Form::Object(_)) && selects(branch, &gap.source),
        Lost::Content => selects(branch, &gap.source),
        Lost::Files => true,
    }
}

fn has_wanted_name(branch: &Branch, file: &Source) -> bool {
    branch.files.iter().all(|globs| file.has_path(|path| globs.selects(path)))
}

impl<'a> Coverage<'a> {
    /// A file that the user named is searched whatever its name. Among several, though, it is no stand-in for
    /// the file that a clause wants: in `scan ovs.log kubelet.log`, the journal is still missing.
    pub fn new(clause: &Clause, branch: &'a Branch, inventory: &'a Inventory) -> Self {
        let mut folders = HashSet::from([None]);
        if !branch.files.is_empty() {
            let needs_name = !clause.negated && inventory.files.len() > 1;
            let covers = if needs_name { has_wanted_name } else { selects };
            let selected = inventory.files.iter().filter(|file| covers(branch, file));
            folders = selected.map(|file| file.location().node).collect();
        }
        let gaps = inventory.gaps.iter().filter(|gap| could_hold_hit(gap, branch)).collect();
        Self { branch, folders, gaps }
    }

    /// Why the branch might have a hit that fits `chosen`, and that the scan did not see.
    pub fn blind_spot(&self, table: &Table, chosen: &Chosen) -> Option<String> {
        let clause = chosen.len();
        let node = self.shared_with("node", table, chosen).and_then(|id| table.value(id, "node"));
        if let Some(gap) = self.gap_in_reach(table, chosen, node.as_deref()) {
            let path = &gap.source.path;
            return Some(format!(
                "clause {clause} needs {path}, which could not be read whole; collect it again"
            ));
        }
        if self.folders.is_empty() {
            return Some(format!("the run has no file for clause {clause}; collect {}", self.globs()));
        }
        if self.folders.contains(&node) || self.folders.contains(&None) {
            return None;
        }
        let name = node?;
        let globs = self.globs();
        Some(format!("clause {clause} has files of other nodes only; collect {globs} from node {name}"))
    }

    fn globs(&self) -> String {
        self.branch.globs().join(" or ")
    }

    /// The earlier hit with which a hit of this branch must share `key`.
    fn shared_with(&self, key: &str, table: &Table, chosen: &Chosen) -> Option<HitId> {
        self.branch.same.iter().any(|own| own == key).then(|| table.provider(key, chosen))?
    }

    fn gap_in_reach(&self, table: &Table, chosen: &Chosen, node: Option<&str>) -> Option<&'a Gap> {
        let file = self.hit_in_same_file(table, chosen).map(|id| &table.hit(id).source);
        let needs_later_lines = self.needs_later_lines(table, chosen);
        // A file loses only the end of its text, but an object may be lost anywhere.
        for gap in self.gaps.iter().filter(|gap| needs_later_lines || gap.lost == Lost::Objects) {
            if !table.spend(1) {
                break;
            }
            let is_in_file = file.is_none_or(|file| {
                file.id.file() == gap.source.id
                    || (gap.lost == Lost::Files && file.path.starts_with(&*gap.source.path))
            });
            let is_on_node = node.is_none_or(|node| gap.source.location().node.is_none_or(|own| own == node));
            if is_in_file && is_on_node {
                return Some(gap);
            }
        }
        None
    }

    /// An earlier hit in whose file a hit of this branch must lie.
    fn hit_in_same_file(&self, table: &Table, chosen: &Chosen) -> Option<HitId> {
        let mut by_lines = self.branch.orders.iter().filter(|order| !order.may_go_by_time());
        self.shared_with("test", table, chosen)
            .or_else(|| self.shared_with("file", table, chosen))
            .or_else(|| by_lines.find_map(|order| HitId::chosen_for(order.clause, chosen)))
    }

    /// False if a hit must be on an earlier hit's own line, or on one before it. Those were read.
    fn needs_later_lines(&self, table: &Table, chosen: &Chosen) -> bool {
        let is_on_same_line =
            ["file", "line"].iter().all(|key| self.shared_with(key, table, chosen).is_some());
        let mut by_lines = self.branch.orders.iter().filter(|order| !order.may_go_by_time());
        let is_before = by_lines.any(|order| order.relation == Relation::Before);
        !is_on_same_line && !is_before
    }
}
