import json
import signal


def parts_of(folder):
    """A log's parts with their checksums, so equal lists mean equal bytes."""
    manifest = folder / "manifest.json"
    return json.loads(manifest.read_text())["parts"] if manifest.exists() else []


def hear_ctrl_c():
    """For a child process: tests that run in the background pass on a deaf ear."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
