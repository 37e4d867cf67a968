package scrape

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"math"
	"strings"
)

// LenientJSON holds the decoding options for service responses, which can have invalid UTF-8 and duplicate keys.
var LenientJSON = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// ParseArtistURL returns the id in an artist's URL or URI, or "" for any other text.
func ParseArtistURL(text string) string {
	id := ParseID("artist", text)
	if id == strings.TrimSpace(text) {
		return ""
	}
	return id
}

// NormalizeReleaseDate removes the zeros that services write for an unknown year, month or day.
func NormalizeReleaseDate(date string) string {
	if strings.HasPrefix(date, "0000") {
		return ""
	}
	knownPart, _, _ := strings.Cut(date, "-00")
	return knownPart
}

// NormalizeISRC returns isrc in upper case and without hyphens.
func NormalizeISRC(isrc string) string {
	return strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(isrc), "-", ""))
}

// IsISRC reports whether text has the form of a normalized ISRC.
func IsISRC(text string) bool {
	return len(text) == 12 && strings.Trim(text, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// ExtractFeatures returns the audio features in a decoded JSON object, or nil if none of them is a number.
// A number may be quoted.
func ExtractFeatures(object map[string]any) *Features {
	var features Features
	var result *Features
	for i, name := range FeatureNames {
		features[i] = math.NaN()
		value, isNumber := object[name].(float64)
		if text, isString := object[name].(string); isString {
			isNumber = json.Unmarshal([]byte(text), &value) == nil && text != "null"
		}
		if isNumber {
			features[i], result = value, &features
		}
	}
	return result
}

// GetSpotifyID returns the id of track if it is a Spotify id, and otherwise "".
func GetSpotifyID(track *Track) string {
	if IsSpotifyID(track.ID) {
		return track.ID
	}
	return ""
}
