//! Reading a revision of a pack from git. Nothing here writes to the repository or its work tree.

mod cat_file;
mod repository;
pub(super) mod tree;

pub(super) use self::repository::Repository;
