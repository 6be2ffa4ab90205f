"""The assumption checks. Each is one class, with its test, its words and its remedies."""
