"""A made-up /sys and /proc."""

from perflab.host.cpu import X86_64_V3, Host

CPU = "sys/devices/system/cpu"


def fake_host(root, siblings=("0", "1"), flags=X86_64_V3, files=(), architecture="x86_64"):
    contents = {
        "proc/cpuinfo": f"model name: Test\ncpu family: 6\nmodel: 1\nflags: {' '.join(flags)}\n",
        "proc/self/schedstat": "1 2 3",
        **{f"{CPU}/cpu{n}/topology/thread_siblings_list": s for n, s in enumerate(siblings)},
        **dict(files),
    }
    for name, text in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return Host(root, architecture, frozenset(range(len(siblings))))
