//! The scanner of `.cc` files.

#![no_main]
#![forbid(unsafe_code)]

use op_spec::read;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let mut errors = Vec::new();
    let chains = read::cpp::chains(source, &mut errors);
    fuzz::exercise(&read::check_all(&chains, &mut errors));
    for error in errors {
        assert!(source.get(error.at.clone()).is_some(), "{error:?} points outside the source");
    }
});
