package columnar

import "github.com/playmine/playmine/internal/errkind"

// Limits on a Parquet file. Most writers use pages of 1 MiB; DuckDB's are at most 100 MB.
const (
	maxMetadataBytes = 64 << 20
	maxPageBytes     = 128 << 20
	maxPageValues    = 1 << 23
	maxValueBytes    = 4 << 20

	// Run-length encoding and compression let a small file describe any amount of data, so the number of rows and
	// the decompressed size are limited relative to the file size, beyond a free allowance.
	freeRows              = 1 << 22
	maxRowsPerByte        = 10
	freeDecompressedBytes = 128 << 20
	maxCompressionRatio   = 250
)

// checkPageSize adds size to the decompressed size of f, and returns an error if a limit is exceeded.
func (f *File) checkPageSize(columnName string, size int64, valueCount int) error {
	if size > maxPageBytes || valueCount > maxPageValues {
		return errkind.NewInputError(
			"%s: column %q has a page of %d MiB and %d values, which exceeds the limit of %d MiB and %d values: "+
				"rewrite the file with smaller pages or row groups",
			f.name, columnName, size>>20, valueCount, maxPageBytes>>20, maxPageValues)
	}
	if f.decompressedBytes.Add(max(size, 0)) > max(freeDecompressedBytes, maxCompressionRatio*f.file.Size()) {
		return errkind.NewInputError(
			"%s decompresses to more than the limit of %d times its size: rewrite it with dictionary encoding",
			f.name, maxCompressionRatio)
	}
	return nil
}
