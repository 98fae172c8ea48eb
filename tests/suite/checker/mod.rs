//! The checker accepts what is proved, and nothing that is false.

mod forgeries;
mod malformed;
mod parts;
mod rejections;
mod sketch;
mod stored;
mod views;
