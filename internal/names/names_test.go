package names

import (
	"slices"
	"strings"
	"testing"
)

func TestFold(t *testing.T) {
	for name, expected := range map[string]string{
		"  Kanye\tWEST ": "kanye west", "Beyoncé": "beyonce", "Beyonce\u0301": "beyonce", "MØ": "mo",
		"Straße": "strasse", "İpek Işık": "ipek isik",
		"Sơn Tùng": "son tung", "Don’t – “Go”": `don't - "go"`, "A\u00a0\u200bB™": "a b", "ＡＢＣ": "abc", "ｶﾞﾗｽ": "ガラス",
		"Ёлка": "елка",
		"Мой":  "мой", "Οδός": "οδοσ", "방탄소년단": "방탄소년단", "काल": "काल", "": "",
	} {
		if got := Fold(name); got != expected {
			t.Errorf("Fold(%q) = %q, expected %q", name, got, expected)
		}
	}
}

func TestLatinTableAgreesWithUnicodeFolding(t *testing.T) {
	for r := range rune(len(getLatinFolds())) {
		for _, name := range []string{string(r) + "é", "É" + string(r) + "a"} {
			if got, expected := Fold(name), collapseSpaces(foldRunes(name)); got != expected {
				t.Errorf("Fold(%q) = %q, expected %q", name, got, expected)
			}
		}
	}
}

func TestFindNearest(t *testing.T) {
	candidates := []string{"", "Drake", "Kanye West Tribute", "Kanye West", "KANYE WEST", "Beyoncé"}
	for name, expected := range map[string][]string{"kayne west": {"Kanye West", "KANYE WEST"}, "beyonse": {"Beyoncé"},
		"zzz": nil} {
		if got := FindNearest(name, candidates, 2); !slices.Equal(got, expected) {
			t.Errorf("FindNearest(%q) = %q, expected %q", name, got, expected)
		}
	}
}

func FuzzCutFoldedPrefix(f *testing.F) {
	for _, pair := range [][2]string{{"Glass - Live", "glass"}, {" Écho", "ECHO"}, {"Cafe\u0301 X", "café"},
		{"A", "b"}} {
		f.Add(pair[0], pair[1])
	}
	f.Fuzz(func(t *testing.T, text, prefix string) {
		expectedRest, isExpected := strings.CutPrefix(Fold(text), Fold(prefix))
		if rest, found := CutFoldedPrefix(text, Fold(prefix)); found != isExpected || found && rest != expectedRest {
			t.Errorf("%q, %q: got %q, %v, expected %q, %v", text, prefix, rest, found, expectedRest, isExpected)
		}
	})
}
