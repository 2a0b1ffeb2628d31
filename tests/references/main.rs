//! Proves each bundled reference against a brute force that works by another method.

mod bessies_dream;
mod catch_that_cow;
mod mirror_installation;
mod random;
mod reference;
