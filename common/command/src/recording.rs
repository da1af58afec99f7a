//! The recording file: CSV with the header `time,event,x,y,name,size`.

mod header;
mod read;
mod write;

pub use self::read::{MOST_BYTES, from_csv};
pub use self::write::to_csv;
