//! pcgkit
