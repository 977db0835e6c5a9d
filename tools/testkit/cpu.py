"""The seconds of CPU that a process has used so far."""

import psutil


def cpu_of(pid: int) -> float:
    """0 if it has just ended."""
    try:
        return sum(psutil.Process(pid).cpu_times()[:2])
    except psutil.NoSuchProcess:
        return 0


def cpu_with_children(pid: int) -> float:
    """Those that have ended count too."""
    parent = psutil.Process(pid)
    return sum(parent.cpu_times()[:4]) + sum(cpu_of(child.pid) for child in parent.children())
