//! Tokens, operators, the reader and the writer.
