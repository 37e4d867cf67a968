package export

import (
	"bufio"
	"encoding/csv"
	"io"
)

type csvEncoder struct {
	writer *csv.Writer
	record []string
}

func newCSVEncoder(output io.Writer) *csvEncoder {
	e := &csvEncoder{writer: csv.NewWriter(bufio.NewWriterSize(output, 1<<20))}
	for _, column := range columns {
		e.record = append(e.record, column.name)
	}
	_ = e.writer.Write(e.record) // The writer retains its error for finish.
	return e
}

func (e *csvEncoder) encodeBatch(b *batch) error {
	for rowIndex := range b.rows {
		for i := range columns {
			e.record[i] = formatCell(&columns[i], &b.rows[rowIndex])
		}
		if err := e.writer.Write(e.record); err != nil {
			return err
		}
	}
	return nil
}

func (e *csvEncoder) finish() error {
	e.writer.Flush()
	return e.writer.Error()
}

func formatCell(c *column, r *row) string {
	if c.getText != nil {
		return c.getText(r)
	}
	bits, isKnown := c.getBits(r)
	if !isKnown {
		return ""
	}
	return c.valueType.formatBits(bits)
}
