use bugsig_core::units;
use bugsig_store::history::Filter;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

// Which runs an operation looks at. A doc comment here would replace that of its command.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunSelection {
    /// Only runs that started since this: an age such as 14d, or a date
    #[arg(long, value_name = "WHEN", value_parser = units::past)]
    #[serde(deserialize_with = "since")]
    #[schemars(with = "Option<String>")]
    pub since: Option<Timestamp>,
    /// Only runs of this project, such as acme/shop
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
    /// Only runs of this workflow
    #[arg(long, value_name = "NAME")]
    pub workflow: Option<String>,
    /// Only runs of this job; * stands for any text
    #[arg(long, value_name = "NAME")]
    pub job: Option<String>,
    /// Only runs of this branch
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,
    /// Only runs of this pull or merge request
    #[arg(long, value_name = "NUMBER")]
    pub change: Option<String>,
}

impl RunSelection {
    pub fn filter(self) -> Filter {
        let names = [self.project, self.workflow, self.job, self.branch, self.change];
        let [project, workflow, job, branch, change] =
            names.map(|name| Some(name?.trim().to_owned()).filter(|name| !name.is_empty()));
        // People write a pull request as `#341`, and a merge request as `!341`.
        let change = change.map(|number| number.trim_start_matches(['#', '!']).to_owned());
        Filter { since: self.since, project, workflow, job, branch, change, ..Filter::default() }
    }
}

fn since<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    past("since", deserializer)
}

pub fn older_than<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    past("older_than", deserializer)
}

fn past<'de, D: Deserializer<'de>>(name: &str, deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    let moment = Option::<String>::deserialize(deserializer)?.map(|text| units::past(text.trim()));
    moment.transpose().map_err(|advice| serde::de::Error::custom(format!("`{name}`: {advice}")))
}
