package files

import (
	"slices"

	"github.com/playmine/playmine/internal/columnar"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// groupParquetParts replaces the Parquet files of each directory in sources with one source that has them as parts.
func groupParquetParts(sources []source) (grouped []source) {
	indexByDirectory := map[string]int{}
	for _, input := range sources {
		if !columnar.HasExtension(input.name) {
			grouped = append(grouped, input)
			continue
		}
		part, directory := columnar.Part{Name: input.name, Open: input.open}, columnar.GetTableDirectory(input.name)
		index, found := indexByDirectory[directory]
		if !found {
			input.parquetParts, indexByDirectory[directory] = []columnar.Part{part}, len(grouped)
			grouped = append(grouped, input)
			continue
		}
		group := &grouped[index]
		group.name, group.size, group.parquetParts = directory, group.size+input.size, append(group.parquetParts, part)
		group.isPipe = group.isPipe || input.isPipe
	}
	return grouped
}

// canReleasePlaylists reports whether the reader of input, which is the only source, should free its playlists as they
// end. That fails if their rows are not contiguous, and input must then be read again.
func canReleasePlaylists(input source, pass *collect.Pass) bool {
	return input.parquetParts != nil && !input.isPipe && pass.Artists != nil && !pass.KeepEmpty
}

// isParquetMetadataFile reports whether name is a marker or summary that Spark, Hadoop or Dask writes beside the parts.
func isParquetMetadataFile(name string) bool {
	return slices.Contains([]string{"_SUCCESS", "_metadata", "_common_metadata", "_temporary"}, name)
}

// openParquet calls read with the table of input. checkLimits is called from time to time, and its error ends the read.
func (s *readState) openParquet(input source, checkLimits func() error, read func(tabular.Opener) error) error {
	progress := &progressReader{state: s, remainingBytes: input.size}
	defer progress.advance(input.size)
	return read(tabular.NewParquetOpener(input.parquetParts, input.name, func(fraction float64) error {
		progress.advance(max(progress.remainingBytes-int64((1-fraction)*float64(input.size)), 0))
		if err := s.ctx.Err(); err != nil {
			return err
		}
		return checkLimits()
	}))
}
