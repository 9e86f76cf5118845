//! PostgreSQL: a pool of connections to one database, which any number of processes may share.

mod certificates;
mod errors;
mod session;
mod tls;
mod url;

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::Duration;

use session::{Postgres, Session};
use url::Url;

use super::connection::Fault;

/// Connections are opened when they are needed, and closed when they have been idle for this long.
const LONGEST_IDLE: Duration = Duration::from_secs(60);

pub struct Pool {
    url: Url,
    slots: r2d2::Pool<Slots>,
    /// The address without its password.
    pub name: String,
    /// This machine's folder for the database's full-text index.
    pub cache: PathBuf,
}

impl Pool {
    pub fn new(address: &str) -> Result<Self, Fault> {
        let url = Url::parse(address)?;
        let name = url.name();
        let mut hasher = DefaultHasher::new();
        (&name, url.config.get_options()).hash(&mut hasher);
        let caches = dirs::cache_dir().unwrap_or_else(std::env::temp_dir);
        let cache = caches.join("bugsig").join(format!("{:016x}", hasher.finish()));
        let slots = r2d2::Pool::builder()
            .max_size(url.pool_size)
            .min_idle(Some(0))
            .idle_timeout(Some(LONGEST_IDLE))
            .build_unchecked(Slots);
        Ok(Self { url, slots, name, cache })
    }

    pub fn connect(&self) -> Result<Postgres, Fault> {
        let mut slot = self.slots.get().map_err(|error| {
            Fault::new(error, "it is busy; try again, or raise `pool_size` in the address")
        })?;
        if !slot.as_mut().is_some_and(Session::is_usable) {
            *slot = Some(Session::open(&self.url)?);
            // Without the folder, the index is held in memory.
            let _ = std::fs::create_dir_all(&self.cache);
        }
        Ok(Postgres(slot.into()))
    }
}

/// The pool hands out slots, and whoever finds one empty connects. Were the pool to connect, it would answer a
/// wrong password or a database that is down only with a timeout.
struct Slots;

impl r2d2::ManageConnection for Slots {
    type Connection = Option<Session>;
    type Error = Infallible;

    fn connect(&self) -> Result<Option<Session>, Infallible> {
        Ok(None)
    }

    fn is_valid(&self, _: &mut Option<Session>) -> Result<(), Infallible> {
        Ok(())
    }

    fn has_broken(&self, slot: &mut Option<Session>) -> bool {
        slot.as_ref().is_some_and(|session| session.is_in_transaction)
    }
}
