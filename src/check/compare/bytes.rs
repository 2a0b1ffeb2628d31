//! Scans over byte slices.

/// C's `isspace`: unlike Rust's ASCII white space, it includes the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// White space within a line.
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}

pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// How many leading bytes are `wanted`.
pub fn span(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    bytes
        .iter()
        .position(|&byte| !wanted(byte))
        .unwrap_or(bytes.len())
}

/// How many bytes come before the first white space.
pub fn token_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let mut length = 0;
    while let Some(word) = bytes[length..].first_chunk() {
        let word = u64::from_le_bytes(*word);
        // The lowest mark is on the first byte below `!`.
        let marks = word.wrapping_sub(ONES * u64::from(b'!')) & !word & (ONES << 7);
        length += marks.trailing_zeros() as usize / 8;
        if marks != 0 {
            if is_space(bytes[length]) {
                return length;
            }
            length += 1;
        }
    }
    length + span(&bytes[length..], |byte| !is_space(byte))
}

pub fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// How many leading bytes are equal.
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 512;
    let by_words = |from: usize| {
        let words = a[from..]
            .as_chunks::<8>()
            .0
            .iter()
            .zip(b[from..].as_chunks::<8>().0);
        let mut equal = from;
        for (x, y) in words.take(BLOCK / 8) {
            let unlike = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
            if unlike != 0 {
                return Some(equal + unlike.trailing_zeros() as usize / 8);
            }
            equal += 8;
        }
        let rest = a[equal..]
            .iter()
            .zip(&b[equal..])
            .take_while(|(x, y)| x == y);
        (equal - from < BLOCK).then(|| equal + rest.count())
    };
    // A difference is either very near or far off; `memcmp` covers the distance.
    let mut from = 0;
    loop {
        if let Some(equal) = by_words(from) {
            return equal;
        }
        from += BLOCK;
        let blocks = a[from..]
            .chunks_exact(BLOCK)
            .zip(b[from..].chunks_exact(BLOCK));
        from += BLOCK * blocks.take_while(|(x, y)| x == y).count();
    }
}

/// Where the last token ends that white space follows, or 0.
pub fn last_token_end(bytes: &[u8]) -> usize {
    let gap = bytes.iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
    bytes[..gap]
        .iter()
        .rposition(|&byte| !is_space(byte))
        .map_or(0, |last| last + 1)
}

/// `bytes` without a UTF-8 letter that is cut short at its end.
pub fn whole_letters(bytes: &[u8]) -> &[u8] {
    let held = bytes
        .iter()
        .rev()
        .take(3)
        .position(|&byte| !is_continuation(byte))
        .map_or(0, |back| back + 1);
    let start = bytes.len() - held;
    if bytes
        .get(start)
        .is_some_and(|lead| lead.leading_ones() as usize > held)
    {
        &bytes[..start]
    } else {
        bytes
    }
}
