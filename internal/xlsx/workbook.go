// Package xlsx streams the cell values of an Office Open XML workbook. The caller limits the workbook's size.
package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"
)

// maxIndexPartBytes limits the parts that list the sheets, which are decoded whole.
const maxIndexPartBytes = 16 << 20

// Workbook is an open workbook.
type Workbook struct {
	Sheets        []Sheet
	Uses1904Epoch bool // Dates count days from 1904-01-01 instead of 1899-12-30.

	parts         map[string]*zip.File // By lowercase path.
	sharedStrings stringTable
}

// Sheet identifies a sheet of a [Workbook].
type Sheet struct {
	Name string
	path string
}

// stringTable holds the shared strings in one allocation.
type stringTable struct {
	text string
	ends []uint32
}

func (t *stringTable) get(index int) string {
	if index == 0 {
		return t.text[:t.ends[0]]
	}
	return t.text[t.ends[index-1]:t.ends[index]]
}

// Open reads the sheet list and the shared strings of the workbook in archive. A zip that is not a workbook has no
// sheets.
func Open(archive *zip.Reader) (*Workbook, error) {
	w := &Workbook{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	if w.parts["_rels/.rels"] == nil {
		return w, nil
	}
	rootTargets, err := w.readRelationships("")
	if err != nil {
		return nil, err
	}
	workbookPath := rootTargets["officeDocument"]
	var index struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name           string `xml:"name,attr"`
			RelationshipID string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decodePart(workbookPath, &index); err != nil || len(index.Sheets) == 0 {
		return w, err
	}
	targets, err := w.readRelationships(workbookPath)
	if err != nil {
		return nil, err
	}
	w.Uses1904Epoch = index.Properties.Date1904
	isListed := map[string]bool{}
	for _, sheet := range index.Sheets {
		sheetPath := targets["#"+sheet.RelationshipID]
		if sheetPath != "" && !isListed[sheetPath] { // A macro sheet has no part.
			w.Sheets = append(w.Sheets, Sheet{sheet.Name, sheetPath})
		}
		isListed[sheetPath] = true
	}
	return w, w.readSharedStrings(targets["sharedStrings"])
}

// OpenSheet returns a reader for the rows of sheet. The caller must close it.
func (w *Workbook) OpenSheet(sheet Sheet) (*SheetReader, error) {
	part, err := w.openPart(sheet.path)
	if err != nil {
		return nil, err
	}
	return &SheetReader{part: part, scanner: newTagScanner(part), sharedStrings: &w.sharedStrings}, nil
}

func (w *Workbook) openPart(partPath string) (io.ReadCloser, error) {
	part := w.parts[partPath]
	if part == nil {
		return nil, fmt.Errorf("the part %q is missing", partPath)
	}
	return part.Open()
}

func (w *Workbook) decodePart(partPath string, target any) error {
	part, err := w.openPart(partPath)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(part, maxIndexPartBytes))
	if err := errors.Join(err, part.Close()); err != nil {
		return err
	}
	return xml.Unmarshal(data, target)
}

// readRelationships returns the lowercase paths of the parts that the part at sourcePath refers to. Each has two keys:
// the last segment of the relationship's type, and "#" followed by its id.
func (w *Workbook) readRelationships(sourcePath string) (map[string]string, error) {
	var list struct {
		Relationships []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	directory, name := path.Split(sourcePath)
	if err := w.decodePart(directory+"_rels/"+name+".rels", &list); err != nil {
		return nil, err
	}
	targets := map[string]string{}
	for _, relationship := range list.Relationships {
		target := strings.ToLower(strings.ReplaceAll(relationship.Target, `\`, "/"))
		if !path.IsAbs(target) {
			target = path.Join(directory, target)
		}
		target = strings.TrimPrefix(target, "/")
		targets[path.Base(relationship.Type)], targets["#"+relationship.ID] = target, target
	}
	return targets, nil
}

func (w *Workbook) readSharedStrings(partPath string) error {
	if w.parts[partPath] == nil {
		return nil // All strings are inline.
	}
	part, err := w.openPart(partPath)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	var allText strings.Builder
	var text []byte
	scanner := newTagScanner(part)
	for {
		err := scanner.scan()
		if errors.Is(err, io.EOF) {
			w.sharedStrings.text = allText.String()
			return nil
		} else if err != nil {
			return err
		}
		if !scanner.isStartTag("si") {
			continue
		}
		text, err = appendValueText(text[:0], scanner, "si")
		if err != nil {
			return err
		}
		decoded, err := decodeText(text)
		if err != nil {
			return err
		}
		allText.WriteString(decoded)
		w.sharedStrings.ends = append(w.sharedStrings.ends, uint32(allText.Len()))
	}
}
