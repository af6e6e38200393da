"""The built programs and their libraries, in a folder that can be carried to a GPU machine."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KIT = ROOT / "build-gpu-kit"
PROGRAM = "graphrun"
KERNEL_TESTS = "cuda_kernels_test"
MODULE = "libgraphrun_cuda.so"
LARGEST_BYTES = 50_000_000

# These belong to the system, and every Linux that is not older than the packer's has them.
SYSTEM_LIBRARY = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def libraries_in(listing: str) -> set[Path]:
    """The paths that ldd or ldconfig printed."""
    paths = map(Path, re.findall(r"=> (/\S+)", listing))
    return {path for path in paths if not SYSTEM_LIBRARY.match(path.name)}


def needed_libraries(programs: list[Path]) -> set[Path]:
    # libzip is loaded on demand, so ldd does not list it.
    installed = libraries_in(output_of("/sbin/ldconfig", "-p"))
    on_demand = {path for path in installed if path.name.startswith("libzip.so.")}
    return on_demand | libraries_in(output_of("ldd", *programs, *on_demand))


def pack(build: Path) -> None:
    subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DGRAPHRUN_TESTS=ON"], check=True)
    subprocess.run(["cmake", "--build", build, "--target", PROGRAM], check=True)
    if not (build / MODULE).exists():
        sys.exit("the CUDA module was not built: packing needs the CUDA toolkit")
    subprocess.run(["cmake", "--build", build, "--target", KERNEL_TESTS], check=True)
    programs = [build / name for name in (PROGRAM, MODULE, KERNEL_TESTS)]
    shutil.rmtree(KIT, ignore_errors=True)
    KIT.mkdir()
    for path in [*programs, *needed_libraries(programs)]:
        shutil.copy(path, KIT)
    size = sum(path.stat().st_size for path in KIT.iterdir())
    print(f"{KIT.name}/ holds {size / 1e6:.1f} MB")
    if size > LARGEST_BYTES:
        sys.exit("that is more than 50 MB; is the build a release build?")


def run(
    folder: Path, name: str, arguments: Sequence[str | Path], under: Sequence[str] = ()
) -> subprocess.CompletedProcess[str]:
    """Runs a program of a kit or a build, perhaps under a tool."""
    # cuDNN is no part of the toolkit, but comes with PyTorch.
    from_pytorch = [path for site in sys.path for path in sorted(Path(site).glob("nvidia/*/lib"))]
    inherited = filter(None, [os.environ.get("LD_LIBRARY_PATH")])
    environment = os.environ | {
        "LD_LIBRARY_PATH": ":".join(map(str, [folder, *inherited, *from_pytorch])),
        "GRAPHRUN_TEST_ON_GPU": "1",
    }
    command = [*under, folder / name, *arguments]
    return subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False
    )
