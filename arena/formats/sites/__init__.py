"""The formats. Each module or package here that is not private declares one, as `SITE`."""
