"""A Python for Windows under Wine, and one for aarch64 under QEMU, each with Vivant's wheel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]
PYTHON = "3.12"
_ARM_LIBRARIES = ["libc6", "libstdc++6", "libegl1", "libgl1", "libfontconfig1", "zlib1g"]


def windows(folder: Path, wheel: Path) -> list[str]:
    """The command that starts its Python."""
    home = _python(folder, "win-64")
    # Wine 8 crashes in WMI.
    (home / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    _install(wheel, home / "Lib/site-packages", "x86_64-pc-windows-msvc")
    # It lacks the DLL that gives V8 and Rust random bytes. An older function does the same.
    (folder / "random.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    link = ["x86_64-w64-mingw32-ld", "--shared", "--entry", "0", folder / "random.def"]
    subprocess.run([*link, "-o", home / "bcryptprimitives.dll"], check=True)
    # Its `VirtualAlloc2` has no placeholders. V8 does without that function if it cannot find it.
    v8 = home / "Lib/site-packages/py_mini_racer/mini_racer.dll"
    patched = v8.read_bytes().replace(b"VirtualAlloc2", b"VirtualAlloc?")
    v8.unlink()  # It may be a link into uv's cache.
    v8.write_bytes(patched)
    # Its own C library lacks `crealf`, and after a crash its debugger would wait for ever.
    overrides = "WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe=;ucrtbase=n,b"
    libraries = "WINEPATH=Z:" + str(home / "Library/bin").replace("/", "\\")
    wine = ["env", f"WINEPREFIX={folder / 'wine'}", "WINEDEBUG=-all", overrides, libraries, "wine"]
    if not (folder / "wine").exists():
        subprocess.run(isolated([*wine, "winecfg", "-v", "win10"]), check=True)
    return [*wine, str(home / "python.exe")]


def aarch64(folder: Path, wheel: Path) -> list[str]:
    """The command that starts its Python."""
    home, libraries = _python(folder, "linux-aarch64"), folder / "libraries"
    _install(wheel, home / f"lib/python{PYTHON}/site-packages", "aarch64-manylinux_2_28")
    if not libraries.exists():
        _unpack_arm_libraries(folder / "apt", libraries)
    return ["qemu-aarch64", "-cpu", "neoverse-n1", "-L", str(libraries), str(home / "bin/python")]


def isolated(command: list[str]) -> list[str]:
    """The command with a screen of its own, and no network but loopback."""
    script = 'PATH="$PATH:/usr/sbin" ip link set lo up && exec xvfb-run --auto-servernum "$@"'
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    return ["unshare", "--net", *as_root, "sh", "-c", script, "sh", *command]


def _python(folder: Path, platform: str) -> Path:
    home = folder / "python"
    if not home.exists():
        if not shutil.which("micromamba"):
            sys.exit("This needs micromamba, to get conda-forge's Python for other systems.")
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(home), "--no-pyc"]
        source = ["--platform", platform, "--override-channels", "--channel", "conda-forge"]
        subprocess.run([*create, *source, f"python={PYTHON}"], check=True)
    return home


def _install(wheel: Path, packages: Path, platform: str) -> None:
    target = ["--target", str(packages), "--python-platform", platform, "--python-version", PYTHON]
    pins = ["--constraint", str(ROOT / "constraints.txt"), "--only-binary", ":all:"]
    install = [*UV, "pip", "install", "--reinstall-package", "vivant"]
    subprocess.run([*install, *target, *pins, str(wheel)], check=True)


def _unpack_arm_libraries(state: Path, libraries: Path) -> None:
    """With lists of its own, so that this machine's packages stay as they are."""
    for part in ("lists", "archives"):
        (state / part / "partial").mkdir(parents=True, exist_ok=True)
    (state / "status").touch()
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "APT::Sandbox::User": "root",
        "Dir::State": state,
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
    }
    apt = ["apt-get", "-qq", *(f"--option={name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    fetch = ["install", "--download-only", "--no-install-recommends", *_ARM_LIBRARIES]
    subprocess.run([*apt, *fetch], check=True)
    for package in (state / "archives").glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, libraries], check=True)
