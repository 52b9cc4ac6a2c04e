"""Items: how they come in, the conditions that they can be in, and which of their votes count."""
