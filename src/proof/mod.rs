//! Recording, checking and rendering proofs.
