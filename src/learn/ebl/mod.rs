//! Explanation-based generalisation.
