//! Fast scans over byte slices: for white space, tokens, common prefixes and UTF-8 boundaries.

/// Matches C's `isspace`. Unlike Rust's ASCII white space, that includes the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Matches white space other than a newline.
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}

/// Matches any byte of a UTF-8 character but its first.
fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// Counts the leading bytes that satisfy `predicate`.
pub fn count_while(bytes: &[u8], predicate: impl Fn(u8) -> bool) -> usize {
    let first_other = bytes.iter().position(|&byte| !predicate(byte));
    first_other.unwrap_or(bytes.len())
}

/// Counts the bytes before the first white space, examining eight at a time.
pub fn token_length(bytes: &[u8]) -> usize {
    const ONE_PER_BYTE: u64 = 0x0101_0101_0101_0101;
    let mut length = 0;
    while let Some(word) = bytes[length..].first_chunk() {
        let word = u64::from_le_bytes(*word);
        // The lowest bit set here lies in the first byte below `!`: a space or a control character.
        let below = word.wrapping_sub(ONE_PER_BYTE * u64::from(b'!')) & !word & (ONE_PER_BYTE << 7);
        length += below.trailing_zeros() as usize / 8;
        if below != 0 {
            if is_space(bytes[length]) {
                return length;
            }
            length += 1;
        }
    }
    length + count_while(&bytes[length..], |byte| !is_space(byte))
}

pub fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// How many bytes [`common_prefix_length`] hands to `memcmp` at a time.
const PREFIX_BLOCK: usize = 512;

/// Counts the leading bytes that are equal in `a` and `b`.
pub fn common_prefix_length(a: &[u8], b: &[u8]) -> usize {
    // A difference is usually either very near or far away. So the first block is searched by
    // words, and then `memcmp` skips the equal blocks after it.
    let mut start = 0;
    loop {
        if let Some(length) = prefix_end_in_block(&a[start..], &b[start..]) {
            return start + length;
        }
        start += PREFIX_BLOCK;
        let [left, right] = [a, b].map(|bytes| bytes[start..].chunks_exact(PREFIX_BLOCK));
        start += PREFIX_BLOCK * left.zip(right).take_while(|(x, y)| x == y).count();
    }
}

/// Returns the length of the common prefix, unless that covers the whole first block.
#[inline]
fn prefix_end_in_block(a: &[u8], b: &[u8]) -> Option<usize> {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let mut length = 0;
    for (x, y) in words.take(PREFIX_BLOCK / 8) {
        let difference = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if difference != 0 {
            return Some(length + difference.trailing_zeros() as usize / 8);
        }
        length += 8;
    }
    let rest = a[length..].iter().zip(&b[length..]);
    (length < PREFIX_BLOCK).then(|| length + rest.take_while(|(x, y)| x == y).count())
}

/// Returns the end of the last token that is followed by white space, or 0 if there is none.
pub fn last_token_end(bytes: &[u8]) -> usize {
    let gap = bytes.iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
    let last_byte = bytes[..gap].iter().rposition(|&byte| !is_space(byte));
    last_byte.map_or(0, |index| index + 1)
}

/// Removes the remains of a UTF-8 character that was cut at the start of `bytes`.
pub fn trim_partial_char_start(bytes: &[u8]) -> &[u8] {
    &bytes[count_while(bytes, is_continuation)..]
}

/// Removes a UTF-8 character that was cut at the end of `bytes`.
pub fn trim_partial_char_end(bytes: &[u8]) -> &[u8] {
    let mut last_three = bytes.len().saturating_sub(3)..bytes.len();
    match last_three.rfind(|&index| !is_continuation(bytes[index])) {
        // The leading ones of a character's first byte give its length.
        Some(start) if start + bytes[start].leading_ones() as usize > bytes.len() => {
            &bytes[..start]
        }
        _ => bytes,
    }
}
