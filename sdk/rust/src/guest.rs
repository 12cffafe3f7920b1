//! The ends of a call inside the sandbox.

use crate::Module;
use std::sync::OnceLock;

/// Answers the request in Extism's input.
pub fn call(module: fn() -> Module, export: &str) -> i32 {
    static MODULE: OnceLock<Module> = OnceLock::new();
    let module = MODULE.get_or_init(|| {
        // This target has no stderr, so a panic would otherwise be a bare trap.
        std::panic::set_hook(Box::new(|info| log(&info.to_string())));
        module()
    });
    let reply = module.serve(export, &extism_pdk::input_bytes());
    i32::from(extism_pdk::output(reply).is_err())
}

pub(crate) fn log(line: &str) {
    if let Ok(memory) = extism_pdk::Memory::from_bytes(line) {
        memory.log(extism_pdk::LogLevel::Info);
    }
}
