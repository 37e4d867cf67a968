package merge

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

var namesByCredit = map[string]string{
	"Ada":                           "Ada",
	"Ada, Bo, Cy":                   "Ada|Bo|Cy",
	"Ada,Hello, Bo":                 "Ada|Hello, Bo",
	"Ada feat. Bo, Cy":              "Ada|Bo|Cy",
	"Simon & Garfunkel":             "Simon & Garfunkel",
	"Tyler, The Creator":            "Tyler, The Creator",
	"Ada, Tyler, The Creator, Bo":   "Ada|Tyler, The Creator|Bo",
	"10,000 Maniacs":                "10,000 Maniacs",
	"Ada, Earth, Wind & Fire":       "Ada|Earth, Wind & Fire",
	"Salt, Sand & Stone":            "Salt, Sand & Stone",
	"Grover Washington, Jr., Ke$ha": "Grover Washington, Jr.|Ke$ha",
	"!!!, *NSYNC, 坂本龍一":             "!!!|*NSYNC|坂本龍一",
	" , ":                           "",
}

func TestSplitCredits(t *testing.T) {
	for credit, expected := range namesByCredit {
		if got := strings.Join(defaultSplitter.splitNames(credit), "|"); got != expected {
			t.Errorf("%q: got %q, expected %q", credit, got, expected)
		}
	}
}

func TestCreditListIsTruncated(t *testing.T) {
	var names []string
	for i := range 10 * maxArtistsPerTrack {
		names = append(names, fmt.Sprint("Artist ", i))
	}
	got := defaultSplitter.splitCredits([]string{strings.Join(names, ", ")}, nil)
	if len(got) != maxArtistsPerTrack || got[0].name != names[0] {
		t.Errorf("got %d artists, expected the first %d", len(got), maxArtistsPerTrack)
	}
}

func TestArtistFilter(t *testing.T) {
	filter := NewArtistFilter([]string{
		"beyonce", "The Weeknd", "Kesha", "Simon and Garfunkel", "!!!", "кино", "Ye", "HER",
	})
	for credit, expected := range map[string]bool{
		"Beyoncé": true, "JAY-Z, BEYONCE": true, "Weeknd": true, "Ke$ha": true, "Simon & Garfunkel": true, "!!!": true,
		"Кино":  true,
		"Drake": false, "Ye": true, "Ada,H.E.R.": true, "Yes": false, "Kanye West": false, "Cher": false,
		"Obey Once": false, "Once Obey": false, "Björk": false, "": false,
	} {
		if got := filter(credit); got != expected {
			t.Errorf("%q: got %v", credit, got)
		}
	}
}

// A reader drops the tracks that the filter rejects, so it must accept every artist of a credit.
func FuzzArtistFilter(f *testing.F) {
	for credit := range namesByCredit {
		f.Add(credit)
	}
	f.Fuzz(func(t *testing.T, credit string) {
		if !utf8.ValidString(credit) {
			t.Skip("readers refuse such text")
		}
		for _, name := range defaultSplitter.splitNames(credit) {
			if !NewArtistFilter([]string{name})(credit) {
				t.Errorf("%q is rejected by the filter for %q", credit, name)
			}
		}
	})
}

func BenchmarkArtistFilter(b *testing.B) {
	filter := NewArtistFilter([]string{"Kanye West"})
	for b.Loop() {
		filter("Red Hot Chili Peppers")
	}
}
