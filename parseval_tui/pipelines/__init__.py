"""What each pipeline has given so far, read from files and the store. Nothing here calls out."""
