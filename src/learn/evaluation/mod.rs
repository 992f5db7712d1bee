//! Scores and validation, shared by every learner.
