//! The packages for other distributions, with their real tools in a scratch root of Debian 13.
//! `make test-packages` runs it.

mod authselect;
mod managers;
mod root;
mod selinux;
