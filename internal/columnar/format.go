package columnar

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// valueFormatter appends the text of a value, given in its plain encoding, to dst.
type valueFormatter func(dst, value []byte) []byte

const (
	secondsPerDay      = 24 * 60 * 60
	unixEpochJulianDay = 2440588
	maxDecimalBytes    = 32 // The widest decimal type, Arrow's decimal256, has 32 bytes and 76 digits.
	maxDecimalScale    = 76
)

// getValueSize returns the bytes per value of columnType in a valueTable, or 0 if the size is variable.
func getValueSize(columnType parquet.Type) int {
	switch columnType.Kind() {
	case parquet.Boolean:
		return 1
	case parquet.Int32, parquet.Float:
		return 4
	case parquet.Int64, parquet.Double:
		return 8
	case parquet.Int96:
		return 12
	case parquet.FixedLenByteArray:
		return max(columnType.Length(), 1)
	default:
		return 0
	}
}

// newValueFormatter returns the formatter for columnType, or nil if its values are text. Dates and times are formatted
// as in RFC 3339, in UTC.
func newValueFormatter(columnType parquet.Type) valueFormatter {
	var annotation format.LogicalTypeValue
	if logicalType := columnType.LogicalType(); logicalType != nil {
		annotation = logicalType.Value
	}
	kind := columnType.Kind()
	isInteger := kind == parquet.Int32 || kind == parquet.Int64
	switch annotation := annotation.(type) {
	case *format.DecimalType:
		return newDecimalFormatter(int(annotation.Scale), isInteger)
	case *format.UUIDType:
		return appendUUID
	case *format.DateType:
		return func(dst, value []byte) []byte {
			return time.Unix(decodeInteger(value)*secondsPerDay, 0).UTC().AppendFormat(dst, time.DateOnly)
		}
	case *format.TimestampType:
		if annotation.Unit.Value == nil {
			break
		}
		unitsPerSecond := int64(time.Second / annotation.Unit.Value.Duration())
		return func(dst, value []byte) []byte { return appendTime(dst, decodeInteger(value)/unitsPerSecond) }
	case *format.IntType:
		if !annotation.IsSigned {
			return func(dst, value []byte) []byte { return strconv.AppendUint(dst, decodeUnsigned(value), 10) }
		}
	}
	switch {
	case kind == parquet.Boolean:
		return func(dst, value []byte) []byte { return strconv.AppendBool(dst, value[0] != 0) }
	case isInteger:
		return func(dst, value []byte) []byte { return strconv.AppendInt(dst, decodeInteger(value), 10) }
	case kind == parquet.Float || kind == parquet.Double:
		return appendFloat
	case kind == parquet.Int96: // Spark's timestamp: the nanosecond of the day, then the Julian day.
		return func(dst, value []byte) []byte {
			days := decodeInteger(value[8:]) - unixEpochJulianDay
			return appendTime(dst, days*secondsPerDay+decodeInteger(value[:8])/int64(time.Second))
		}
	}
	return nil
}

// decodeUnsigned decodes a little-endian integer of up to eight bytes.
func decodeUnsigned(value []byte) uint64 {
	if len(value) == 8 {
		return binary.LittleEndian.Uint64(value)
	}
	var padded [8]byte
	copy(padded[:], value)
	return binary.LittleEndian.Uint64(padded[:])
}

// decodeInteger decodes a signed little-endian integer of four or eight bytes.
func decodeInteger(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(decodeUnsigned(value)))
	}
	return int64(decodeUnsigned(value))
}

func appendTime(dst []byte, unixSeconds int64) []byte {
	return time.Unix(unixSeconds, 0).UTC().AppendFormat(dst, time.RFC3339)
}

// appendFloat appends the shortest decimal that identifies value. NaN, which pandas uses for null, appends nothing.
func appendFloat(dst, value []byte) []byte {
	number := math.Float64frombits(decodeUnsigned(value))
	if len(value) == 4 {
		number = float64(math.Float32frombits(uint32(decodeUnsigned(value))))
	}
	if math.IsNaN(number) {
		return dst
	}
	return strconv.AppendFloat(dst, number, 'f', -1, 8*len(value))
}

func appendUUID(dst, value []byte) []byte {
	for i := range value {
		if i == 4 || i == 6 || i == 8 || i == 10 {
			dst = append(dst, '-')
		}
		dst = hex.AppendEncode(dst, value[i:i+1])
	}
	return dst
}

// newDecimalFormatter returns the formatter of unscaled × 10^-scale, without trailing zeros. The unscaled value is a
// little-endian integer if isInteger is set, and big-endian two's complement otherwise.
func newDecimalFormatter(scale int, isInteger bool) valueFormatter {
	scale = min(max(scale, 0), maxDecimalScale)
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return func(dst, value []byte) []byte {
		unscaled := big.NewInt(decodeInteger(value))
		if !isInteger {
			value = value[:min(len(value), maxDecimalBytes)]
			unscaled.SetBytes(value)
			if len(value) > 0 && value[0] >= 0x80 {
				unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
			}
		}
		number := new(big.Rat).SetFrac(unscaled, divisor)
		digitCount, _ := number.FloatPrec() // A power of ten as the divisor makes it exact.
		return append(dst, number.FloatString(digitCount)...)
	}
}
