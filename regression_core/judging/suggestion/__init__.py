"""Finding a better model: proposers offer candidates, and one rule judges them all."""
