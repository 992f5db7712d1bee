//! Proofs, and the rules that generalise them.
