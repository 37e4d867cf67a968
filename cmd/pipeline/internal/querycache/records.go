package querycache

import (
	"encoding/binary"
	"unsafe"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

const (
	// recordsPerSection splits a long list into sections that are encoded and decoded in parallel.
	recordsPerSection = 1 << 14
	// slabSize is the number of elements that a reader of a whole section allocates at a time.
	slabSize = 512
)

// Encoder collects the sections of an entry.
type Encoder struct{ Sections [][]byte }

// Decoder reads sections in the order in which they were written. It validates nothing, because they passed their
// checksums and were written by the same executable.
type Decoder struct{ Sections [][]byte }

// Number is an element type that contains no pointer, so that a slice of it is stored as raw memory.
type Number interface {
	~int | ~int32 | ~int64 | ~uint64 | ~float32 | ~float64 | scrape.ArtistEntryCount
}

func castToBytes[T Number](numbers []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(element)))
}

// WriteNumbers appends numbers as one section, without copying them.
func (e *Encoder) WriteNumbers[T Number](numbers []T) {
	e.Sections = append(e.Sections, castToBytes(numbers))
}

// ReadNumbers returns the slice that [Encoder.WriteNumbers] wrote. It shares the memory of its section.
func (d *Decoder) ReadNumbers[T Number]() []T {
	section := d.readSections(1)[0]
	if len(section) == 0 {
		return nil
	}
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(&section[0])), len(section)/int(unsafe.Sizeof(element)))
}

// WriteStrings appends a list of strings.
func (e *Encoder) WriteStrings(texts []string) {
	e.writeRecords(len(texts), func(w *recordWriter, i int) { w.writeString(texts[i]) })
}

// ReadStrings returns the list that [Encoder.WriteStrings] wrote.
func (d *Decoder) ReadStrings() []string {
	return d.readRecords(func(r *recordReader, text *string) { *text = r.readString() })
}

func (d *Decoder) readSections(count int) [][]byte {
	sections := d.Sections[:count]
	d.Sections = d.Sections[count:]
	return sections
}

func countSections(recordCount int) int {
	return (recordCount + recordsPerSection - 1) / recordsPerSection
}

// writeRecords appends recordCount records, each of which writeRecord encodes.
func (e *Encoder) writeRecords(recordCount int, writeRecord func(w *recordWriter, i int)) {
	e.WriteNumbers([]int{recordCount})
	sections := make([][]byte, countSections(recordCount))
	parallel.ForRanges(recordCount, recordsPerSection, func(from, to int) {
		var w recordWriter
		for i := from; i < to; i++ {
			writeRecord(&w, i)
		}
		sections[from/recordsPerSection] = w
	})
	e.Sections = append(e.Sections, sections...)
}

// readRecords returns the records that writeRecords wrote, each of which readRecord decodes.
func (d *Decoder) readRecords[T any](readRecord func(r *recordReader, record *T)) []T {
	records := make([]T, d.ReadNumbers[int]()[0])
	sections := d.readSections(countSections(len(records)))
	parallel.ForRanges(len(records), recordsPerSection, func(from, to int) {
		r := recordReader{unread: sections[from/recordsPerSection], slabSize: slabSize}
		for i := from; i < to; i++ {
			readRecord(&r, &records[i])
		}
	})
	return records
}

// recordWriter encodes integers as varints, and prefixes strings and lists with their length.
type recordWriter []byte

func (w *recordWriter) writeInt(n int) { *w = binary.AppendVarint(*w, int64(n)) }

func (w *recordWriter) writeBool(value bool) {
	if value {
		w.writeInt(1)
	} else {
		w.writeInt(0)
	}
}

func (w *recordWriter) writeString(text string) {
	w.writeInt(len(text))
	*w = append(*w, text...)
}

func (w *recordWriter) writeStrings(texts []string) {
	w.writeInt(len(texts))
	for _, text := range texts {
		w.writeString(text)
	}
}

// recordReader decodes one section. The strings that it returns share the section's memory.
type recordReader struct {
	unread []byte

	slabSize    int // The minimum size of a new slab.
	stringSlab  []string
	releaseSlab []merge.Release
	trackSlab   []scrape.Track
}

func (r *recordReader) readInt() int {
	n, size := binary.Varint(r.unread)
	r.unread = r.unread[size:]
	return int(n)
}

func (r *recordReader) readBool() bool { return r.readInt() == 1 }

func (r *recordReader) readString() string {
	size := r.readInt()
	text := unsafe.String(unsafe.SliceData(r.unread), size)
	r.unread = r.unread[size:]
	return text
}

func (r *recordReader) readStrings() []string {
	count := r.readInt()
	if count == 0 {
		return nil
	}
	texts := sliceutil.AllocateFromSlab(&r.stringSlab, count, r.slabSize)
	for i := range texts {
		texts[i] = r.readString()
	}
	return texts
}
