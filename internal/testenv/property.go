package testenv

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var seedProperties = sync.OnceValue(func() error {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		return seed.Set("1")
	}
	return nil
})

// CheckProperty tests a property on the same random inputs in every run. RAPID_SEED selects other inputs.
func CheckProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := seedProperties(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}
