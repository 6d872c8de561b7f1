"""The agent contract, what an agent sees, and the driver that seats agents for a session."""
