package tableformat

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// creditParser parses the names and ids of a list of artists into buffers that it reuses.
type creditParser struct {
	keepsOwnIDs bool // Ids that are not global are kept too.
	names, ids  []string
}

// parse returns the names in namesCell and, if idsCell has one id for each name, their global ids. firstID, the id of
// the first artist, is used without idsCell. The results are valid until the next call.
func (p *creditParser) parse(namesCell, idsCell, firstID string) (names, ids []string) {
	if namesCell == "" {
		return nil, nil
	}
	if idsCell == "" && strings.ContainsAny(firstID, ",;") {
		idsCell = firstID
	}
	p.names, p.ids = tabular.SplitCredits(p.names[:0], namesCell, idsCell), p.ids[:0]
	switch {
	case idsCell != "" && p.keepsOwnIDs:
		p.ids = slices.AppendSeq(p.ids, strings.SplitSeq(idsCell, ";"))
	case idsCell != "":
		for id := range strings.SplitSeq(strings.ReplaceAll(idsCell, ";", ","), ",") {
			p.ids = append(p.ids, trackref.FindGlobalID("artist", strings.Trim(id, ` []'"`)))
		}
	case firstID != "" && len(p.names) > 0 && !mayBeJointCredit(p.names[0]):
		p.ids = append(p.ids, trackref.FindGlobalID("artist", firstID))
		for range p.names[1:] {
			p.ids = append(p.ids, "")
		}
	}
	if len(p.ids) != len(p.names) || !slices.ContainsFunc(p.ids, func(id string) bool { return id != "" }) {
		return p.names, nil
	}
	return p.names, p.ids
}

// mayBeJointCredit reports whether name may list several artists, so that the first artist's id is not its id.
func mayBeJointCredit(name string) bool {
	separators := []string{",", " & ", " feat", " Feat", " ft.", " x ", " / "}
	return slices.ContainsFunc(separators, func(separator string) bool { return strings.Contains(name, separator) })
}

// parseDuration returns the milliseconds of a duration without a stated unit: "3:45", "225s", "225" or "225000".
// It returns 0 for a number below 20, which may be minutes or a fraction of a day.
func parseDuration(cell string) int32 {
	const minSeconds, minMilliseconds = 20, 10_000
	seconds, ok := tabular.ParseDecimal(strings.TrimSuffix(cell, "s"))
	switch {
	case !ok || seconds >= minMilliseconds:
		return trackref.ParseMilliseconds(cell)
	case seconds < minSeconds:
		return 0
	}
	return int32(seconds * 1000)
}

// restoreTimeFormattedText converts a fraction of a day back to a name such as "4:44", which a spreadsheet has parsed
// as a time. It returns any other text unchanged.
func restoreTimeFormattedText(text string) string {
	if len(text) < len("0.197222222222") || text[0] > '9' {
		return text
	}
	days, err := strconv.ParseFloat(text, 64)
	minutes := math.Round(days * 24 * 60)
	if err != nil || !(days > 0 && days < 1) || math.Abs(days*24*60-minutes) > 1e-6 {
		return text
	}
	return fmt.Sprintf("%d:%02d", int(minutes)/60, int(minutes)%60)
}

// parseFeatures returns the current row's audio features, or nil if it has none.
func (r *trackReader) parseFeatures() (*scrape.Features, error) {
	var features scrape.Features
	hasValue := false
	for i, name := range scrape.FeatureNames {
		cell := r.getValue(firstFeatureField + field(i))
		if cell == "" {
			features[i] = math.NaN()
			continue
		}
		number, ok := tabular.ParseDecimal(strings.TrimSuffix(strings.TrimSuffix(cell, "dB"), "db"))
		if !ok {
			return nil, r.rows.Errorf("%s %.40q is not a number: correct or empty the cell", name, cell)
		}
		if math.Abs(number) > 100 && (name != "tempo" || math.Abs(number) >= 1000) {
			return nil, r.rows.Errorf("%s %.40s is out of range: a spreadsheet may have parsed the decimal mark as a "+
				"thousands separator; use the original file", name, cell)
		}
		features[i], hasValue = number, true
	}
	if !hasValue {
		return nil, nil
	}
	return new(features), nil
}

// rescalePercentages divides the features of the range [0, 1] by 100 if all are integers and any is above 1.
func rescalePercentages(tracks []*scrape.Track) {
	var values []*float64
	maxValue := 0.0
	for _, track := range tracks {
		for i, name := range scrape.FeatureNames {
			if track.Features == nil || name == "loudness" || name == "tempo" || math.IsNaN(track.Features[i]) {
				continue
			}
			if track.Features[i] != math.Trunc(track.Features[i]) {
				return
			}
			values, maxValue = append(values, &track.Features[i]), max(maxValue, track.Features[i])
		}
	}
	if maxValue > 1 {
		for _, value := range values {
			*value /= 100
		}
	}
}
