//! The stock module for what only Rust has good libraries for: Office 2003, RTF and legacy encodings.
//!
//! It makes no documents itself. Office files become flat OpenDocument XML and text becomes UTF-8, which the host
//! hands to the same loaders as any other file. So a `.doc` and a `.docx` get the same tables and citations.

mod encoding;
mod flow;
mod odf;
mod office;
mod outline;
mod rtf;
mod rtf_format;
mod rtf_rewrite;
mod title;
mod workbook;

use anole_sdk::{Loader, Module};

fn module() -> Module {
    let office = Loader::new("office2003", office::load)
        .description("Word, Excel and PowerPoint files of 2003 and earlier, and RTF.")
        .matching(&["*.doc", "*.xls", "*.xlt", "*.ppt", "*.pps", "*.rtf"])
        .seconds(300);
    let encoding = Loader::new("encoding", encoding::load)
        .description("Guesses the encoding of text that another loader has found not to be Unicode.")
        .matching(&[&format!("*{}", anole_sdk::LEGACY_TEXT)]);
    Module::new("convert", "1").loader(office).loader(encoding)
}

anole_sdk::register!(module);
