//! Reopens a fixed bug that came back, with the evidence, once.

use bugsig_core::Error;
use bugsig_core::model::BugRef;
use bugsig_core::model::bug::Record;
use bugsig_services::bug_site::BugSite;
use bugsig_services::http::Client;
use bugsig_services::login::Login;
use serde::Serialize;

use super::comebacks::Regression;
use super::sync::remembered_login;
use super::{App, bug_texts};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reopening {
    Reopened,
    AlreadyOpen,
    /// It was closed again after the latest run that had it.
    ClosedSince,
}

impl App {
    /// `named_url` is a tracker that the user has named, so that the token may go there.
    pub fn reopen(
        &self,
        regression: &Regression,
        named_url: Option<&str>,
        client: &Client,
    ) -> Result<Reopening, Error> {
        let bug = &regression.bug;
        let unplaced =
            || Error::Invalid("nothing tells which tracker it is in; sync that tracker".to_owned());
        let site = BugSite::of(&bug.id, bug.url.as_deref()).ok_or_else(unplaced)?;
        let (address, login) = self.address_and_login(&site, named_url)?;
        let api = site.tracker.api(client, &address, login, "that the bug still exists")?;
        let writer = site.tracker.writer(api, site.project_at(&address).unwrap_or_default())?;
        let state = writer.state(&site.number)?;
        if let Some(found) = state.page.as_deref().and_then(BugRef::parse).filter(|found| found.id != bug.id)
        {
            return Err(Error::Invalid(format!(
                "the tracker knows it as {}; sync again, and check --url",
                found.id
            )));
        }
        if state.is_open {
            return self.store_as_open(&bug.id, "open").map(|()| Reopening::AlreadyOpen);
        }
        if state.closed > bug.runs.first().map(|later| later.run.started) {
            return Ok(Reopening::ClosedSince);
        }
        let (comment, marker) = bug_texts::comeback(regression);
        let status = writer.reopen(&site.number, &comment, &marker)?;
        self.store_as_open(&bug.id, &status).map(|()| Reopening::Reopened)
    }

    /// A bug's own link may come from any export or signature, so it never decides where a token goes.
    fn address_and_login(&self, site: &BugSite, named_url: Option<&str>) -> Result<(String, Login), Error> {
        let named = named_url.map(|url| site.tracker.address(Some(url))).transpose()?;
        let all = self.history()?.subscriptions()?;
        let sync =
            all.iter().filter(|sync| site.is_synced_by(sync)).max_by_key(|sync| sync.token_mark.is_some());
        let own = site.own_address()?;
        match (sync, named.filter(|address| site.is_named_by(address)), own) {
            (_, Some(address), _) | (None, None, Some(address)) => Ok((address, site.tracker.login())),
            (Some(sync), None, Some(own)) if own == sync.url => Ok((own, site.tracker.login())),
            (Some(sync), None, _) => Ok((sync.url.clone(), remembered_login(sync, &all)?)),
            (None, None, None) => Err(Error::Invalid(
                "its tracker has never been synced; give the tracker's address with --url".to_owned(),
            )),
        }
    }

    /// So that it is no longer listed, even before the next sync.
    fn store_as_open(&self, id: &str, status: &str) -> Result<(), Error> {
        let mut store = self.history()?;
        let Some((_, mut bug)) = store.find_bug(id)? else { return Ok(()) };
        bug.status = Some(status.to_owned());
        bug.resolution = None;
        bug.closed = None;
        let record = Record { bug, ..Record::default() };
        store.put_bugs(|put| put(record).map_err(Error::Invalid)).map(drop)
    }
}
