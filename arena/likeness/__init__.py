"""`arena likeness`: how far two logs can be told apart, and by what."""
