//! The workspace: campaigns, samples and findings in SQLite.
