"""Playing any contest on any number of workers, into a folder that can be resumed."""
