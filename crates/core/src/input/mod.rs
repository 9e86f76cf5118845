//! Reads a run once, as a stream, and hands its lines, tests and objects to a [`Sink`].
//!
//! `workers` gives each entry of the run to a `Worker`. `unpack` takes off its layers of compression and
//! archives, and `content` reads each file inside as test results, or as lines and the objects among them.

mod actions_logs;
mod archives;
mod blocks;
mod content;
mod cut_short;
mod facts;
mod fault;
mod given_facts;
mod html;
mod inventory;
mod keeper;
mod lines;
mod object;
mod objects;
mod options;
mod result_files;
mod results;
mod run;
mod sink;
mod source;
mod unpack;
mod usage;
mod workers;

pub use blocks::Block;
pub use given_facts::{read_facts, result};
pub use inventory::{Gap, Inventory, Lost};
pub use keeper::Keeper;
pub use object::Object;
pub use options::{Options, Progress};
pub use results::{Case, Format as ResultFormat, Outcome, Test, message_and_trace};
pub use run::{Body, Entry, Run};
pub use sink::Sink;
pub use source::{Location, Source, StreamId};
pub use workers::read;
