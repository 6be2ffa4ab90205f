"""Number formats and sentences. Everything here is plain text, never markup."""
