//! Seeing which layers a file has, and putting them on or taking them off.
