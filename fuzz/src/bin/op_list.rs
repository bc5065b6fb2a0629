//! `OpList` files, text and binary.

#![no_main]
#![forbid(unsafe_code)]

use op_spec::proto::OpList;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let from_text = str::from_utf8(bytes).ok().and_then(|text| OpList::from_text(text).ok());
    if let Some(list) = from_text.or_else(|| OpList::from_bytes(bytes).ok()) {
        assert_eq!(OpList::from_bytes(&list.to_bytes()).as_ref(), Ok(&list));
        fuzz::exercise(&list.check(&mut Vec::new()));
    }
});
