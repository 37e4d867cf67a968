package reports

import "sync"

// A Dictionary holds strings that the cells of long tables repeat, such as the songs' titles. The writers encode each
// string once instead of once per cell. It is safe for concurrent use.
type Dictionary struct {
	size    int
	getText func(key int) string
	// getFields returns the CSV fields, by [Dialect]. They are encoded on first use.
	getFields [Plain + 1]func() *encodedFields
}

// NewDictionary returns the dictionary of getText(key) for each key in [0, size).
func NewDictionary(size int, getText func(key int) string) *Dictionary {
	d := &Dictionary{size: size, getText: getText}
	for dialect := range d.getFields {
		d.getFields[dialect] = sync.OnceValue(func() *encodedFields { return d.encodeFields(Dialect(dialect)) })
	}
	return d
}

// DictionaryText returns a column of the strings of dictionary.
func DictionaryText(name, description string, dictionary *Dictionary, getKey func(row int) int) Column {
	column := Text(name, description, func(row int) string { return dictionary.getText(getKey(row)) })
	column.dictionary, column.getKey = dictionary, getKey
	return column
}

// usesDictionary reports whether c has a dictionary, and rowCount cells repay the cost of visiting all its keys.
func (c *Column) usesDictionary(rowCount int) bool {
	return c.dictionary != nil && 2*rowCount >= c.dictionary.size
}

// encodedFields holds the CSV field of each key contiguously, so that random access causes few cache misses.
type encodedFields struct {
	text    string
	offsets []int // By key, and then the length of text.
}

func (f *encodedFields) getField(key int) string { return f.text[f.offsets[key]:f.offsets[key+1]] }

func (d *Dictionary) encodeFields(dialect Dialect) *encodedFields {
	const typicalFieldLength = 24
	buffer, offsets := make([]byte, 0, d.size*typicalFieldLength), make([]int, d.size+1)
	for key := range d.size {
		text := d.getText(key)
		buffer = appendField(buffer, text, dialect.needsEscape(text, TextKind))
		offsets[key+1] = len(buffer)
	}
	return &encodedFields{string(buffer), offsets}
}
