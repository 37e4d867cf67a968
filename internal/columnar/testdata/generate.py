"""Writes the Parquet test files of this directory. Requires duckdb, polars and pyarrow. All values are invented."""

from __future__ import annotations

import datetime
import decimal
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

DIRECTORY = Path(__file__).parent
ROW_COUNT = 60


def build_entries() -> pa.Table:
    """Returns the table that expectedEntries in file_test.go describes."""
    rows = range(ROW_COUNT)
    return pa.table(
        {
            "playlist_id": [row // 6 for row in rows],
            "track_name": [f"Canción {row % 23}" for row in rows],
            "artist_name": [None if row % 7 == 6 else f"Artist {row % 3}" for row in rows],
            "energy": [None if row % 5 == 4 else row / 64 for row in rows],
        }
    )


def build_types() -> pa.Table:
    """Returns one value and one null of each column type."""
    timestamp = datetime.datetime(2021, 3, 4, 5, 6, 7, tzinfo=datetime.UTC)
    values = {
        "boolean": (True, pa.bool_()),
        "int8": (-8, pa.int8()),
        "uint32": (4_000_000_000, pa.uint32()),
        "int64": (-(2**40), pa.int64()),
        "uint64": (2**63, pa.uint64()),
        "float": (0.1, pa.float32()),
        "double": (1234567890.0, pa.float64()),
        "nan": (float("nan"), pa.float64()),
        "decimal": (decimal.Decimal("-5.250"), pa.decimal128(20, 3)),
        "date": (timestamp.date(), pa.date32()),
        "milliseconds": (timestamp, pa.timestamp("ms", "UTC")),
        "nanoseconds": (timestamp, pa.timestamp("ns")),
        "binary": (b"bytes", pa.binary()),
        "uuid": (bytes(range(16)), pa.uuid()),
        "null": (None, pa.null()),
        "list": (["a", "b"], pa.list_(pa.string())),
        "struct": ({"a": 1}, pa.struct([("a", pa.int32())])),
        "category": ("rock", pa.dictionary(pa.int8(), pa.string())),
    }
    return pa.table({name: pa.array([value, None], kind) for name, (value, kind) in values.items()})


def write_files() -> None:
    """Writes the entries with each writer, compression and encoding, and the types."""
    entries = build_entries()
    small_pages = {"row_group_size": 32, "data_page_size": 1, "write_batch_size": 12, "store_schema": False}
    for codec in ("none", "snappy", "gzip", "brotli", "zstd", "lz4"):
        pq.write_table(entries, DIRECTORY / f"entries_pyarrow_{codec}.parquet", compression=codec, **small_pages)
    variants = {
        "plain": {"use_dictionary": False},
        "fallback": {"dictionary_pagesize_limit": 40},
        "v2": {
            "data_page_version": "2.0",
            "use_dictionary": ["artist_name"],
            "column_encoding": {
                "playlist_id": "DELTA_BINARY_PACKED",
                "track_name": "DELTA_BYTE_ARRAY",
                "energy": "BYTE_STREAM_SPLIT",
            },
        },
    }
    for name, options in variants.items():
        pq.write_table(entries, DIRECTORY / f"entries_pyarrow_{name}.parquet", **options, **small_pages)
    pl.DataFrame(entries).write_parquet(DIRECTORY / "entries_polars_zstd.parquet")
    pl.DataFrame(entries).write_parquet(DIRECTORY / "entries_polars_lz4.parquet", compression="lz4")
    for name, clause in {"snappy": "COMPRESSION snappy", "v2": "COMPRESSION zstd, PARQUET_VERSION v2"}.items():
        duckdb.sql(f"COPY entries TO '{DIRECTORY}/entries_duckdb_{name}.parquet' ({clause})")

    pq.write_table(  # One page that decodes to 200 MiB.
        pa.table({"text": ["x" * 2**20] * 200}),
        DIRECTORY / "oversized.bin",
        compression="zstd",
        use_dictionary=False,
        column_encoding={"text": "DELTA_BYTE_ARRAY"},
        data_page_size=2**30,
        write_statistics=False,
    )

    types = build_types()
    pq.write_table(types, DIRECTORY / "types_pyarrow.parquet", store_schema=False)
    pq.write_table(
        types,
        DIRECTORY / "types_pyarrow_int96.parquet",
        store_schema=False,
        use_dictionary=False,
        use_deprecated_int96_timestamps=True,
    )
    duckdb.sql(f"COPY types TO '{DIRECTORY}/types_duckdb.parquet'")


if __name__ == "__main__":
    write_files()
