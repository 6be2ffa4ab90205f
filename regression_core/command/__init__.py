"""What the command does, apart from its flags."""
