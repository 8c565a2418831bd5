//! Pages round a file, which mend it with no key.
