package columnar

import (
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/playmine/playmine/internal/parallel"
)

// Writer writes a Parquet file of optional flat columns, whose rows the caller gives as dictionary indexes. A value
// that many rows share is thus hashed once. The pages are version 1, which every implementation reads, with checksums
// and snappy compression.
type Writer struct {
	Columns []*ColumnWriter

	output   io.Writer
	offset   int64
	err      error // The first error of output.
	metadata format.FileMetaData
}

// NewWriter returns a writer without columns.
func NewWriter(output io.Writer) *Writer {
	w := &Writer{output: output, metadata: format.FileMetaData{
		Version: 1, Schema: []format.SchemaElement{{Name: "entries"}}, CreatedBy: "playmine",
	}}
	w.write([]byte(Magic))
	return w
}

// AddColumn appends a column to Columns. It must precede the first page of any column.
func (w *Writer) AddColumn(name string, columnType parquet.Type) {
	element := format.SchemaElement{
		Name: name, Type: thrift.New(*columnType.PhysicalType()), RepetitionType: thrift.New(format.Optional),
	}
	if logicalType := columnType.LogicalType(); logicalType != nil {
		element.LogicalType = *logicalType
	}
	if convertedType := columnType.ConvertedType(); convertedType != nil {
		element.ConvertedType = thrift.New(*convertedType)
	}
	w.Columns = append(w.Columns, &ColumnWriter{name: name, physicalType: element.Type.V})
	w.metadata.Schema = append(w.metadata.Schema, element)
	w.metadata.Schema[0].NumChildren = thrift.New(int32(len(w.Columns)))
}

// IsRowGroupFull reports whether the row group has maxRowCount rows, or a dictionary nears the limit on a page.
func (w *Writer) IsRowGroupFull(maxRowCount int64) bool {
	for _, column := range w.Columns {
		if column.rowCount >= maxRowCount || len(column.dictionary.data) > maxPageBytes/4 {
			return true
		}
	}
	return false
}

// FlushRowGroup writes the pages of all columns, which must have equal row counts, and empties their dictionaries.
func (w *Writer) FlushRowGroup() error {
	group := format.RowGroup{
		NumRows: w.Columns[0].rowCount, FileOffset: w.offset, Ordinal: int16(len(w.metadata.RowGroups)),
	}
	if group.NumRows == 0 {
		return w.err
	}
	parallel.For(len(w.Columns), func(i int) { w.Columns[i].encodeDictionary() })
	for _, column := range w.Columns {
		chunk := column.describeChunk(w.offset)
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: chunk})
		group.TotalByteSize += chunk.TotalUncompressedSize
		group.TotalCompressedSize += chunk.TotalCompressedSize
		w.write(column.dictionaryPage)
		w.write(column.dataPages)
		column.reset()
	}
	w.metadata.RowGroups = append(w.metadata.RowGroups, group)
	w.metadata.NumRows += group.NumRows
	return w.err
}

// Close writes the last row group and the metadata. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.FlushRowGroup(); err != nil {
		return err
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &w.metadata)
	if err != nil {
		return err
	}
	w.write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), Magic...))
	return w.err
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.output.Write(data)
	}
	w.offset += int64(len(data))
}
