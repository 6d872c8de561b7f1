"""The Gymnasium environments, and what they share with the PettingZoo one."""
