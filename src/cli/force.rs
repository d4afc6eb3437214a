//! `--force`, which every command that writes takes.

use clap::Args;

use crate::files::Overwrite;

#[derive(Args, Clone, Copy)]
pub struct Force {
    /// Replace a file that is not an earlier output of this kind
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn overwrite(self) -> Overwrite {
        if self.force { Overwrite::AnyKind } else { Overwrite::SameKind }
    }
}
