package reports

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// appendNumber appends value with six decimals or six significant digits, whichever is more precise, and without
// trailing zeros. It never writes exactly three decimals, which some locales parse as a thousands group. It appends
// nothing for NaN and the infinities.
func appendNumber(buffer []byte, value float64, decimalMark byte) []byte {
	magnitude := math.Abs(value)
	start := len(buffer)
	switch {
	case value >= 0 && value < 10 && value == math.Trunc(value):
		return append(buffer, '0'+byte(value))
	case !isFinite(value):
		return buffer
	case magnitude < 1e18 && value == math.Trunc(value):
		return strconv.AppendInt(buffer, int64(value), 10)
	case magnitude < 1e-7 || magnitude >= 1e12:
		buffer = strconv.AppendFloat(buffer, value, 'e', 5, 64)
		buffer[start+bytes.IndexByte(buffer[start:], '.')] = decimalMark
		return buffer
	}
	// Integer arithmetic is several times faster than strconv with a fixed precision.
	decimals, scale := 6, 1e6
	for magnitude*scale < 1e5 {
		decimals, scale = decimals+1, scale*10
	}
	digits := uint64(math.Round(magnitude * scale))
	for decimals > 0 && digits%10 == 0 {
		decimals, digits = decimals-1, digits/10
	}
	if decimals == 3 {
		decimals, digits = 4, digits*10
	}
	for exponent := -decimals; exponent <= 0 || digits > 0; exponent++ {
		if exponent == 0 && decimals > 0 {
			buffer = append(buffer, decimalMark)
		}
		buffer = append(buffer, '0'+byte(digits%10))
		digits /= 10
	}
	if value < 0 {
		buffer = append(buffer, '-')
	}
	slices.Reverse(buffer[start:])
	return buffer
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
