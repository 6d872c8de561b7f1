"""Users' files, JSON, CSV, curves, arrays, progress and pools of workers."""
