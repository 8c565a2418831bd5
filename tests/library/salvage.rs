//! Surveying and salvaging damaged files.
