//! Turns the bytes of a body, a header or a name into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Decodes bytes in the encoding that they were declared to have. Mail programs often declare none
/// or a wrong one. It is then guessed, and a warning is added.
pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>, warnings: &mut Vec<String>) -> String {
    // ASCII proves nothing, as ISO-2022-JP and UTF-16 can be made of it too.
    let is_utf8 = !bytes.is_ascii() && std::str::from_utf8(bytes).is_ok();
    let encoding = if is_utf8 { UTF_8 } else { declared.unwrap_or(UTF_8) };
    let (text, _, has_errors) = encoding.decode(bytes);
    if !has_errors {
        return text.into_owned();
    }
    let lost = text.matches(char::REPLACEMENT_CHARACTER).count();
    let beyond_ascii = text.chars().filter(|c| !c.is_ascii()).count();
    // If at most a tenth of the non-ASCII characters were lost, the encoding is right and the text is damaged.
    if lost * 10 <= beyond_ascii {
        warnings.push(format!("some bytes are not {}, and were replaced", encoding.name()));
        return text.into_owned();
    }
    let guessed = guess(bytes);
    let name = guessed.name();
    warnings.push(format!("its character set is missing or wrong, so it was read as {name}"));
    guessed.decode(bytes).0.into_owned()
}

/// Returns the most likely encoding of bytes that are not UTF-8.
pub fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}
