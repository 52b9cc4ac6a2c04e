"""What the votes say about the labels and the voters. Nothing here needs Django."""
