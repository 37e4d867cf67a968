package jsonnumber_test

import (
	"encoding/json/v2"
	"testing"

	"github.com/playmine/playmine/internal/jsonnumber"
)

func TestIntAcceptsFloatsAndStrings(t *testing.T) {
	for text, expected := range map[string]jsonnumber.Int{
		`2`: 2, `2.0E0`: 2, `"2"`: 2, `"2.0"`: 2, `-1.6`: -2, `null`: 0, `""`: 0, `"9007199254740993"`: 1<<53 + 1,
	} {
		var actual jsonnumber.Int
		if err := json.Unmarshal([]byte(text), &actual); err != nil || actual != expected {
			t.Errorf("%s: got %d, %v, expected %d", text, actual, err, expected)
		}
	}
	for _, text := range []string{`"two"`, `"NaN"`, `1e99`, `true`, `{}`} {
		if err := json.Unmarshal([]byte(text), new(jsonnumber.Int)); err == nil {
			t.Errorf("%s: expected an error", text)
		}
	}
}
