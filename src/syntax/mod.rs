//! What a source file declares, imports and calls, read from its tokens.
