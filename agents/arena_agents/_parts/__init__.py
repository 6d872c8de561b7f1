"""What several built-in agents are made from."""
