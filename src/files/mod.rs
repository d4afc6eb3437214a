//! Reading users' files within a limit, and writing files so that none of theirs is lost.
//!
//! Every input is opened here, which is how a [`Destination`] knows them all without being told.

mod decimal;
mod destination;
mod inputs;
mod kind;
mod lock;
mod read;
mod rename;

pub use self::decimal::{ZEROS, four_digits, push_bytes, push_decimal};
pub use self::destination::{Destination, Overwrite};
pub use self::inputs::{Inputs, open, protect};
pub use self::kind::Kind;
pub use self::lock::FolderLock;
pub use self::read::{decode_text, line_at, parse_toml, read_bytes, read_text, read_text_from};
pub use self::rename::{Swap, TEMPORARY, keep, temporary_beside, through_links, write_atomically};
