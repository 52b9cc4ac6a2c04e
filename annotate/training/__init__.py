"""What volunteers read and pass before they label, and the hidden controls."""
