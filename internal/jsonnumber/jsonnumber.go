// Package jsonnumber decodes the integers of services that may also send them as floats or strings.
package jsonnumber

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
)

// Int decodes 2, 2.0E0, "2" and "2.0" alike. It rounds a fraction, and decodes null and "" as 0.
type Int int64

// UnmarshalJSON implements [encoding/json/v2.Unmarshaler].
func (n *Int) UnmarshalJSON(data []byte) error {
	text := string(bytes.Trim(data, `"`))
	if text == "" || text == "null" {
		*n = 0
		return nil
	}
	// An id above 2^53 would lose digits as a float.
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		*n = Int(integer)
		return nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.Abs(number) >= math.MaxInt64 {
		return fmt.Errorf("expected a 64-bit integer, got %.40s", data)
	}
	*n = Int(math.Round(number))
	return nil
}

// ToOptional converts a field that is nil if it was absent or null.
func ToOptional(n *Int) *int {
	if n == nil {
		return nil
	}
	return new(int(*n))
}
