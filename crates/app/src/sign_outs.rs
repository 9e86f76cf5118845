//! Ends a browser's sign-in on every server of the database.

use bugsig_core::Error;
use jiff::Timestamp;

use super::App;

impl App {
    /// A sign-in is known by the moment at which it expires.
    pub fn sign_out(&self, expiry: Timestamp) -> Result<(), Error> {
        self.create_store()?.add_sign_out(expiry)
    }

    pub fn is_signed_out(&self, expiry: Timestamp) -> Result<bool, Error> {
        self.store()?.map_or(Ok(false), |store| store.has_sign_out(expiry))
    }
}
