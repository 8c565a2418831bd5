//! Web servers as they really are: what they get wrong, and how they take several connections.

mod connections;
mod mock;
mod replies;
