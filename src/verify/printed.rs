//! Printed answers.
