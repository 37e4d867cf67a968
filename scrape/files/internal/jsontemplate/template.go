// Package jsontemplate parses flat JSON objects that one program has written with identical keys and white space.
// Comparing the text between the values is about twice as fast as tokenizing it. An object that does not match is left
// to a real decoder, which alone reports errors.
package jsontemplate

import (
	"bytes"
	"encoding/binary"
	"encoding/json/jsontext"
	"math/bits"
	"unicode/utf8"
)

// Template is the text of an object without its values. The zero value matches nothing.
type Template struct {
	slots  []valueSlot
	suffix string // The text after the last value.
	// unescaped backs the values that have escape sequences.
	unescaped []byte
}

// valueSlot stands for the content of a string, or for a non-negative integer.
type valueSlot struct {
	prefix   string // The text after the previous value.
	field    int    // The index in the values of Match, or -1.
	isNumber bool
}

// Compile replaces t with the template of the object at the start of data, and reports whether there is one.
// findField maps a quoted key to its index in the values of Match, or to -1.
func (t *Template) Compile(data []byte, findField func(key jsontext.Value) int) bool {
	t.slots = nil
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	var slots []valueSlot
	previousEnd := 0
	for decoder.PeekKind() != '}' {
		key, err := decoder.ReadValue()
		if err != nil {
			return false
		}
		field := findField(key)
		value, err := decoder.ReadValue()
		if err != nil {
			return false
		}
		end := int(decoder.InputOffset())
		start := end - len(value)
		isNumber := value.Kind() != '"'
		if !isNumber {
			start, end = start+1, end-1
		}
		slots = append(slots, valueSlot{prefix: string(data[previousEnd:start]), field: field, isNumber: isNumber})
		previousEnd = end
	}
	if _, err := decoder.ReadToken(); err != nil {
		return false
	}
	t.slots, t.suffix = slots, string(data[previousEnd:decoder.InputOffset()])
	return true
}

// Match parses the object at the start of data into values, which are valid until data changes or ReleaseValues is
// called. It returns the length of the object, or 0 if the object does not match t or is invalid.
func (t *Template) Match(values [][]byte, data []byte) int {
	clear(values)
	rest := data
	for i := range t.slots {
		slot := &t.slots[i]
		if !hasPrefix(rest, slot.prefix) {
			return 0
		}
		rest = rest[len(slot.prefix):]
		var value []byte
		if slot.isNumber {
			value = rest[:countDigits(rest)]
			if len(value) == 0 || len(value) > 1 && value[0] == '0' {
				return 0
			}
		} else {
			value = rest[:findSpecialByte(rest)]
		}
		length := len(value)
		if !slot.isNumber && length < len(rest) && rest[length] != '"' {
			value, length = t.parseString(data[len(data)-len(rest)-1:])
			if length == 0 {
				return 0
			}
		}
		if slot.field >= 0 {
			values[slot.field] = value
		}
		rest = rest[length:]
	}
	if len(t.slots) == 0 || !hasPrefix(rest, t.suffix) {
		return 0
	}
	return len(data) - len(rest) + len(t.suffix)
}

// ReleaseValues lets later calls of Match reuse the memory of all earlier values.
func (t *Template) ReleaseValues() { t.unescaped = t.unescaped[:0] }

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

// parseString unquotes the string at the start of quoted. length counts the bytes between the quotation marks, and is
// 0 if the string is invalid.
func (t *Template) parseString(quoted []byte) (value []byte, length int) {
	for end := 1; end < len(quoted); end++ {
		switch quoted[end] {
		case '\\':
			end++
		case '"':
			start := len(t.unescaped)
			var err error
			t.unescaped, err = jsontext.AppendUnquote(t.unescaped, quoted[:end+1])
			if err != nil {
				return nil, 0
			}
			return t.unescaped[start:], end - 1
		}
	}
	return nil, 0
}

func countDigits(data []byte) (count int) {
	for count < len(data) && data[count]-'0' <= 9 {
		count++
	}
	return count
}

// findSpecialByte returns the index of the first quotation mark, backslash, control character or non-ASCII byte. It
// tests eight bytes at a time, and returns len(data) if no whole word has one.
func findSpecialByte(data []byte) int {
	const ones = 0x0101010101010101
	const highBits = ones * utf8.RuneSelf
	for i := 0; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		// x - ones*n sets the high bit of the first byte of x that is less than n.
		matches := ((word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones) | (word - ones*' ') | word) & highBits
		if matches != 0 {
			return i + bits.TrailingZeros64(matches)/8
		}
	}
	return len(data)
}
