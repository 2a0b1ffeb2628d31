//! Tests the reference solution of each bundled problem on many small inputs, against a brute-force
//! solution that uses a different method.

mod bessies_dream;
mod catch_that_cow;
mod mirror_installation;
mod random;
mod reference;
