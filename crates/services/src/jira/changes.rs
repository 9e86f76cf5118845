//! The issues of a JQL search that changed, oldest change first.

use bugsig_core::Error;
use bugsig_core::model::bug::Record;
use bugsig_exports::{Context, jira};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::client::{Edition, Jira, PageStart};
use crate::api::Api;
use crate::sync::{ChangeList, ListedBug, Page, listed_bugs};

const FIELDS: &str = "summary,description,comment,created,updated,resolutiondate,status,resolution,components,\
                      versions,fixVersions,issuelinks,security";

pub struct Changes {
    site: Jira,
    filter: String,
    include_private: bool,
    since: Option<Timestamp>,
    /// Of the last page. Cloud's token for the next one holds only for the same JQL.
    jql: String,
    next: PageStart,
    total: u64,
}

impl Changes {
    pub fn new(api: Api, jql: &str, include_private: bool) -> Result<Self, Error> {
        let filter = without_order(jql).trim().to_owned();
        if filter.is_empty() {
            return Err(Error::Invalid(
                "--query must be JQL with a condition, such as project = ABC".to_owned(),
            ));
        }
        let site = Jira::new(api);
        let next = PageStart::default();
        Ok(Self { site, filter, include_private, since: None, jql: String::new(), next, total: 0 })
    }

    /// A date would be read in the account's time zone, so the start is given in minutes before now.
    fn current_jql(&self) -> String {
        let mut jql = format!("({})", self.filter);
        if let Some(since) = self.since {
            let minutes = self.site.api.now().duration_since(since).as_mins().max(0) + 2;
            jql += &format!(" AND updated >= -{minutes}m");
        }
        jql + " ORDER BY updated ASC, key ASC"
    }
}

impl ChangeList for Changes {
    fn start(&mut self, since: Option<Timestamp>, _: u64) {
        self.since = since;
        self.next = PageStart::default();
        self.total = 0;
    }

    fn next_page(&mut self) -> Result<Page, Error> {
        if self.next.token.is_none() {
            self.jql = self.current_jql();
        }
        let mut reply = self.site.search(&self.jql, FIELDS, &self.next)?;
        let list = reply.get_mut("issues").map(Value::take).unwrap_or_default();
        let bugs = listed_bugs(list, "/key", "/fields/updated", &self.site.api)?;
        if self.site.edition() == Edition::Cloud {
            if self.next.token.is_none() && bugs.is_empty() {
                self.site.check_token()?;
            }
            let token = reply["nextPageToken"].as_str().unwrap_or_default();
            let is_last = token.is_empty() || reply["isLast"] == true;
            self.next.token = (!is_last).then(|| token.to_owned());
            return Ok(Page { bugs, is_last, has_shrunk: false });
        }
        let total = self.site.total(&reply)?;
        let has_shrunk = total < self.total;
        self.total = total;
        self.next.count += bugs.len() as u64;
        Ok(Page { is_last: self.next.count >= total, bugs, has_shrunk })
    }

    fn fetch_details(&self, bugs: &mut [ListedBug]) -> Result<usize, Error> {
        let ListedBug { id, json, .. } = &mut bugs[0];
        let is_wanted = self.include_private || json["fields"]["security"].is_null();
        let has_all_comments = json["fields"]["comment"].is_object() && !jira::lacks_comments(json);
        if is_wanted && !has_all_comments {
            json["fields"]["comment"] = json!({"comments": self.site.comments(id)?});
        }
        Ok(1)
    }

    fn record(&self, json: &Value, context: &mut Context) -> Result<Option<Record>, String> {
        jira::record(json, context).map(Some)
    }
}

/// JQL up to an `ORDER BY` that is not within quotes.
fn without_order(jql: &str) -> &str {
    let mut open_quote = None;
    let mut previous = ' ';
    let mut characters = jql.char_indices();
    while let Some((at, c)) = characters.next() {
        match (c, open_quote) {
            ('\\', _) => _ = characters.next(),
            ('"' | '\'', None) => open_quote = Some(c),
            (_, Some(quote)) if c == quote => open_quote = None,
            (_, None) if !previous.is_alphanumeric() && starts_with_order(&jql[at..]) => return &jql[..at],
            _ => {}
        }
        previous = c;
    }
    jql
}

fn starts_with_order(jql: &str) -> bool {
    let words: Vec<String> = jql.split_whitespace().take(2).map(str::to_lowercase).collect();
    jql.starts_with(['o', 'O']) && words == ["order", "by"]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_real_order_is_cut() {
        assert_eq!(
            without_order(r#"text ~ "a \" order by b" Order  BY rank"#),
            r#"text ~ "a \" order by b" "#
        );
        assert_eq!(without_order("labels = reorder by"), "labels = reorder by");
    }
}
