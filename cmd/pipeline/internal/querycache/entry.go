// Package querycache stores what a query read from a large corpus in its in-memory layout, so that the next query
// needs no parsing. Any entry can be deleted at any time.
package querycache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/parallel"
)

const (
	magic     = "playmine cache 1"
	extension = ".cache"
	// maxEntries bounds the number of entries in a directory. The oldest entries are evicted first.
	maxEntries = 12
)

// entryNamePattern matches the names that NewEntry gives, so that eviction spares any other file.
var entryNamePattern = regexp.MustCompile(`^[0-9a-f]{24}\.cache$`)

var castagnoliTable = crc32.MakeTable(crc32.Castagnoli)

// Entry is one cache file: a header, the size and checksum of each section, and then the sections.
type Entry struct {
	path   string
	header header
}

type header struct {
	Magic        [len(magic)]byte
	Fingerprint  [sha256.Size]byte
	SectionCount uint64
}

type sectionInfo struct{ Size, Checksum uint64 }

// NewEntry returns the entry for key in directory. It is valid only while fingerprint, which describes the input
// and the program, stays the same.
func NewEntry(directory, key, fingerprint string) Entry {
	keyHash := sha256.Sum256([]byte(key))
	return Entry{
		path:   filepath.Join(directory, fmt.Sprintf("%x%s", keyHash[:12], extension)),
		header: header{Magic: [len(magic)]byte([]byte(magic)), Fingerprint: sha256.Sum256([]byte(key + fingerprint))},
	}
}

// Save replaces the entry atomically.
func (e Entry) Save(sections [][]byte) error {
	e.header.SectionCount = uint64(len(sections))
	index, readers := make([]sectionInfo, len(sections)), make([]io.Reader, 1+len(sections))
	parallel.For(len(sections), func(i int) {
		index[i] = sectionInfo{uint64(len(sections[i])), computeChecksum(sections[i])}
		readers[1+i] = bytes.NewReader(sections[i])
	})
	var prefix bytes.Buffer
	_ = binary.Write(&prefix, binary.LittleEndian, e.header) // Writing a fixed-size value to a buffer cannot fail.
	_ = binary.Write(&prefix, binary.LittleEndian, index)
	readers[0] = &prefix
	e.evictOldest()
	return disk.WriteFrom(e.path, io.MultiReader(readers...))
}

func computeChecksum(section []byte) uint64 { return uint64(crc32.Checksum(section, castagnoliTable)) }

// evictOldest removes e and all but the newest maxEntries-1 other entries. It ignores errors, which cost only space.
func (e Entry) evictOldest() {
	_ = os.Remove(e.path)
	directory := filepath.Dir(e.path)
	children, _ := os.ReadDir(directory)
	var entries []os.FileInfo
	for _, child := range children {
		if info, err := child.Info(); err == nil && entryNamePattern.MatchString(info.Name()) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range entries[min(maxEntries-1, len(entries)):] {
		_ = os.Remove(filepath.Join(directory, info.Name()))
	}
}

// Load returns the saved sections, or nil if the entry is missing, stale or corrupt.
func (e Entry) Load() [][]byte {
	file, err := os.Open(e.path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	index, offsets := e.readIndex(file)
	if index == nil {
		return nil
	}
	sections := make([][]byte, len(index))
	var isCorrupt atomic.Bool
	parallel.For(len(index), func(i int) {
		sections[i] = castToBytes(make([]uint64, (index[i].Size+7)/8))[:index[i].Size] // Aligned to 8 bytes.
		_, err := file.ReadAt(sections[i], offsets[i])
		if err != nil || computeChecksum(sections[i]) != index[i].Checksum {
			isCorrupt.Store(true)
		}
	})
	if isCorrupt.Load() {
		return nil
	}
	return sections
}

// readIndex returns the section index and the file offset of each section, or nil if they do not match e and file.
func (e Entry) readIndex(file *os.File) (index []sectionInfo, offsets []int64) {
	var stored header
	info, err := file.Stat()
	if err != nil || binary.Read(file, binary.LittleEndian, &stored) != nil {
		return nil, nil
	}
	e.header.SectionCount = stored.SectionCount
	if stored != e.header || stored.SectionCount > uint64(info.Size())/uint64(binary.Size(sectionInfo{})) {
		return nil, nil
	}
	index = make([]sectionInfo, stored.SectionCount)
	if binary.Read(file, binary.LittleEndian, index) != nil {
		return nil, nil
	}
	offset := int64(binary.Size(stored) + binary.Size(index))
	for _, section := range index {
		if section.Size > uint64(info.Size()-offset) {
			return nil, nil
		}
		offsets = append(offsets, offset)
		offset += int64(section.Size)
	}
	if offset != info.Size() {
		return nil, nil
	}
	return index, offsets
}
