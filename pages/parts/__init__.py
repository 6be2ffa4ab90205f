"""What the pages share: session state, safe text and widgets."""
