//! How a request enters the sandbox and its reply leaves it.

use crate::Module;
use std::cell::Cell;
use std::sync::OnceLock;

// The host can write a request into this memory and read the reply from it, which is many times
// faster than Extism's copies.
thread_local! {
    static SHARED_REQUEST: Cell<Option<Vec<u8>>> = const { Cell::new(None) };
    static SHARED_REPLY: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Allocates a buffer for the next request, and returns its address to the host.
pub fn share() -> i32 {
    let Ok(length) = extism_pdk::input_bytes().try_into() else { return 1 };
    drop(SHARED_REPLY.take());
    let mut buffer = vec![0; u64::from_le_bytes(length) as usize];
    let address = buffer.as_mut_ptr() as u64;
    SHARED_REQUEST.set(Some(buffer));
    output(address.to_le_bytes().into())
}

/// Answers the request in the shared buffer, or else in Extism's input.
pub fn call(module: fn() -> Module, export: &str) -> i32 {
    static MODULE: OnceLock<Module> = OnceLock::new();
    let module = MODULE.get_or_init(|| {
        // This target has no stderr, so a panic would otherwise be a bare trap.
        std::panic::set_hook(Box::new(|info| log(&info.to_string())));
        module()
    });
    let Some(request) = SHARED_REQUEST.take() else {
        return output(module.serve(export, &extism_pdk::input_bytes()));
    };
    let reply = module.serve(export, &request);
    let address_and_length = [reply.as_ptr() as u64, reply.len() as u64];
    SHARED_REPLY.set(reply);
    output(address_and_length.map(u64::to_le_bytes).concat())
}

fn output(bytes: Vec<u8>) -> i32 {
    i32::from(extism_pdk::output(bytes).is_err())
}

pub(crate) fn log(line: &str) {
    if let Ok(memory) = extism_pdk::Memory::from_bytes(line) {
        memory.log(extism_pdk::LogLevel::Info);
    }
}
