"""What the recipient gets."""
