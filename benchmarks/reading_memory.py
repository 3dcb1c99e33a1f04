"""The memory that `read` adds for awkward files, and its estimate: `python -m benchmarks.reading_memory`."""

import argparse
import gzip
import io
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from benchmarks.reading import in_new_process, peak_mb
from recsys_core.data.reading import read, reading_memory
from recsys_core.errors import DataError
from recsys_core.limits import MEGABYTE, app_limits


def sheet(users: int, items: int, fill: float) -> bytes:
    rng = np.random.default_rng(0)
    stars = np.where(rng.random((users, items)) < fill, rng.integers(1, 6, (users, items)).astype(str), "")
    rows = [["user", *(f"film {item}" for item in range(items))], *([f"u{n}", *row] for n, row in enumerate(stars))]
    return "\n".join(map(",".join, rows)).encode()


def ratings(rows: int, heading: str = "", cell: Callable[[int], str] = lambda _: "") -> bytes:
    lines = (f"{n % 9001},{n * 7 % 1999},{n % 5 + 1},{10**9 + n}{cell(n)}\n" for n in range(rows))
    return f"user,item,rating,time{heading}\n{''.join(lines)}".encode()


def orders(rows: int) -> bytes:
    lines = (
        f"{n // 4},{n // 4 % 9001},{n * 7 % 1999},{n % 3 + 1},{n * 7 % 1999 % 50}.5,paid,{10**9 + n // 4}\n"
        for n in range(rows)
    )
    return f"order_id,customer,product,quantity,price,status,time\n{''.join(lines)}".encode()


def records(rows: int) -> bytes:
    about = (
        {"user": n % 9001, "item": n * 7 % 1999, "rating": n % 5 + 1, "text": f"Fine {n} " * 5} for n in range(rows)
    )
    return "\n".join(map(json.dumps, about)).encode()


def workbook(rows: int, far: str = "") -> bytes:
    packed, changed = io.BytesIO(), io.BytesIO()
    pd.read_csv(io.BytesIO(ratings(rows))).to_excel(packed, index=False, engine="xlsxwriter")
    cell = f'<row><x:c xmlns:x="x" r="{far}"><x:v>1</x:v></x:c></row></sheetData>' if far else "</sheetData>"
    with ZipFile(packed) as book, ZipFile(changed, "w", ZIP_DEFLATED) as out:
        for name in book.namelist():
            out.writestr(name, book.read(name).replace(b"</sheetData>", cell.encode()))
    return changed.getvalue()


FILES: dict[str, Callable[[], bytes]] = {
    "sheet": lambda: sheet(20, 49_990, 0.2),
    "full_sheet": lambda: sheet(20, 49_990, 1),
    "pivot": lambda: sheet(610, 9724, 0.017),
    "narrow_sheet": lambda: sheet(80_000, 400, 0.05),
    "notes": lambda: ratings(2100, ",notes", lambda n: f",{n} " + "so and so " * 4500),
    "emoji": lambda: ratings(1_000_000, ",review", lambda n: f",😀 {n} " + "a" * 64),
    "descriptions": lambda: ratings(40_000, ",description", lambda n: f",{n * 7 % 1999} " + "so and so " * 205),
    "long_names": lambda: ratings(42_000, ",description", lambda n: f",{n} " + "so and so " * 200).replace(
        b"user,item,rating,time", b"user,group,rating,item"
    ),
    "reviews": lambda: ratings(600_000, ",review", lambda n: f',"One {n}\nTwo\nThree\nFour"'),
    "ratings": lambda: ratings(2_000_000),
    "gzip": lambda: gzip.compress(ratings(2_000_000), 1),
    "orders": lambda: orders(2_000_000),
    "baskets": lambda: "".join(
        " ".join(str(n * k * k % 997) for k in range(1, n % 7 + 3)) + "\n" for n in range(1, 380_000)
    ).encode(),
    "json": lambda: records(800_000),
    "parquet": lambda: pd.read_csv(io.BytesIO(ratings(2_000_000))).to_parquet(),
    "workbook": lambda: workbook(100_000),
    "far_cell": lambda: workbook(10, "ALL13000"),
}


def write(name: str, path: Path) -> None:
    path.write_bytes(FILES[name]())


def measure(path: Path) -> str:
    read(ratings(10))
    before, start = peak_mb(), time.process_time()
    try:
        result = f"{len(read(path, limits=app_limits())):,} pairs"
    except DataError as error:
        result = str(error)[:60]
    added, seconds, content = peak_mb() - before, time.process_time() - start, path.read_bytes()
    estimate = (reading_memory(content, app_limits()) + len(content)) / MEGABYTE
    return f"{len(content) / MEGABYTE:.1f} | {added:.0f} | {estimate:.0f} | {seconds:.1f} | {result}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", nargs="+", choices=FILES, default=list(FILES))
    print("| File | MB | Added MB, with the file | Estimate | CPU seconds | Result |\n|---|---|---|---|---|---|")
    for name in parser.parse_args().files:
        with tempfile.TemporaryDirectory() as folder:
            in_new_process(write, name, Path(folder) / name)
            print(f"| {name} | {in_new_process(measure, Path(folder) / name)} |", flush=True)


if __name__ == "__main__":
    main()
