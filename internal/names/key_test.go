package names

import (
	"slices"
	"testing"
)

func TestKeys(t *testing.T) {
	for name, expected := range map[string][2]string{ // The strict key and the loose key.
		"The Game": {"the game", "game"}, "H.E.R.": {"h e r", "her"}, "JAY-Z": {"jay z", "jayz"},
		"Ke$ha & Beyoncé": {"kesha and beyonce", "keshaandbeyonce"}, "!!!": {"!!!", "!!!"},
		"C# 1 12": {"c# 1 12", "c#1 12"}, "The": {"the", "the"}, "": {"", ""},
	} {
		if got := [2]string{StrictKey(name), LooseKey(name)}; got != expected {
			t.Errorf("keys of %q = %q, expected %q", name, got, expected)
		}
	}
}

func TestContainsPhrase(t *testing.T) {
	for phrase, expected := range map[string]bool{"live": true, "at home": true, "ali": false, "home at": false,
		"": false} {
		if got := ContainsPhrase("alive live at home", phrase); got != expected {
			t.Errorf("ContainsPhrase(%q) = %v, expected %v", phrase, got, expected)
		}
	}
}

func TestSplitArtistTitle(t *testing.T) {
	for text, expected := range map[string]ArtistTitle{
		"Ada – Glass - Live": {"Ada", "Glass - Live"}, " Jay-Z ": {"", "Jay-Z"}, "Ada  -  ": {"Ada", ""},
	} {
		artist, title, found := SplitArtistTitle(text)
		if (ArtistTitle{artist, title}) != expected || found != (expected.Artist != "") {
			t.Errorf("SplitArtistTitle(%q) = %q, %q, %v, expected %q", text, artist, title, found, expected)
		}
	}
}

func TestListArtistTitles(t *testing.T) {
	expected := []ArtistTitle{{"Me — Ada", "Stand"}, {"Stand By Me", "Ada"}, {"Ada", "Stand By Me"}}
	if got := ListArtistTitles("Stand By Me — Ada"); !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
