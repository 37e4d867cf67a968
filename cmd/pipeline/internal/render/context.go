package render

import (
	"slices"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
)

const (
	// maxListedAssociations is the number of terms or artists in one cell or sentence.
	maxListedAssociations = 3
	// minSummaryArtists is the number of significant artists needed for a name or a sentence to use them. A single one
	// is usually near the significance threshold, and says little.
	minSummaryArtists = 2
)

// renderContext renders the terms and the other artists of the songs' playlists.
func (r *renderer) renderContext() (section Section) {
	context := r.result.Context
	if context == nil {
		return section
	}
	section.Tables = []*reports.Table{
		r.buildAssociationTable("song_terms", "The terms with which each song's playlists are named beyond chance.",
			"term", "playlists", func(usage *analysis.Usage) []analysis.Association { return usage.Terms }),
		r.buildAssociationTable("song_artists", "The other artists with which each song is listed beyond chance.",
			"related_artist", "shared_playlists",
			func(usage *analysis.Usage) []analysis.Association { return usage.Artists }),
	}
	if !context.HasTerms {
		section.Omissions = append(section.Omissions, "No word occurs in three playlist names, so there are no terms.")
	}
	if r.songs.HasAllArtists() {
		return section
	}
	section.Tables = append(section.Tables, buildRelatedArtistTable(context.RelatedArtists))
	artist := r.songs.Catalog().Artist
	if !context.HasArtists {
		section.Omissions = append(section.Omissions, "The input has no artist but "+artist+
			", so there are no related artists, and distinctiveness compares the artist's own songs.")
	}
	related := sliceutil.Filter(sliceutil.Take(context.RelatedArtists, maxListedAssociations),
		func(a analysis.RelatedArtist) bool { return a.SharedPlaylistCount >= analysis.MinCommonPlaylists })
	if len(related) > 0 {
		relatedNames := sliceutil.Map(related, func(a analysis.RelatedArtist) string { return a.Name })
		section.Findings = []string{textformat.Sprintf("Listeners put %s closest to %s. %s is in %d of the %s with %s.",
			artist, textformat.FormatList(relatedNames), related[0].Name, related[0].SharedPlaylistCount,
			textformat.FormatCount(r.matrix.ArtistPlaylistCount, "playlist"), artist)}
	}
	return section
}

func (r *renderer) buildAssociationTable(
	name, description, nameHeader, countHeader string, selectAssociations func(*analysis.Usage) []analysis.Association,
) *reports.Table {
	usages := r.result.Context.Songs
	indexes := flattenIndexes(len(usages), func(row int) int { return len(selectAssociations(&usages[row])) })
	getAssociation := func(i int) *analysis.Association {
		return &selectAssociations(&usages[indexes[i].outer])[indexes[i].inner]
	}
	song := r.dictionaries.selectRows(func(i int) int { return int(indexes[i].outer) })
	noun := strings.ReplaceAll(nameHeader, "_", " ")
	return newTable(name, description, len(indexes), song.buildTitle(), columns{
		reports.Integer("rank", "The rank for this song, from 1 for the strongest association.",
			func(i int) int { return int(indexes[i].inner) + 1 }),
		reports.Text(nameHeader, "The "+noun+".", func(i int) string { return getAssociation(i).Name }),
		reports.Integer(countHeader, "The song's playlists, kept or not, that have the "+noun+".",
			func(i int) int { return getAssociation(i).PlaylistCount }),
		reports.Real("lift", "That count divided by the count expected from the other songs' playlists.",
			func(i int) float64 { return getAssociation(i).Lift }),
		reports.Real("q", "The false discovery rate at which the row is significant, at most 0.05.",
			func(i int) float64 { return getAssociation(i).Q }),
	}, song.buildKeys("song"))
}

func buildRelatedArtistTable(artists []analysis.RelatedArtist) *reports.Table {
	return newTable(
		"related_artists",
		"The artists most similar to this one by shared playlists.",
		len(artists),
		columns{
			newRankColumn(),
			reports.Text("related_artist", "The other artist.", func(i int) string { return artists[i].Name }),
			reports.Integer("shared_playlists", "The playlists that contain both artists.",
				func(i int) int { return artists[i].SharedPlaylistCount }),
			reports.Real("similarity", "The shrunk cosine similarity of the two artists' playlists, up to 1.",
				func(i int) float64 { return artists[i].Similarity }),
		},
	)
}

// buildUsageColumns returns the terms and related_artists columns.
func buildUsageColumns(getUsage func(i int) analysis.Usage) columns {
	return columns{
		reports.Text("terms", "The top terms with which its playlists are named beyond chance.",
			func(i int) string { return joinAssociations(getUsage(i).Terms, maxListedAssociations) }),
		reports.Text("related_artists", "The top artists with which it is listed beyond chance.",
			func(i int) string { return joinAssociations(getUsage(i).Artists, maxListedAssociations) }),
	}
}

func listAssociationNames(associations []analysis.Association, count int) []string {
	return sliceutil.Map(sliceutil.Take(associations, count), func(a analysis.Association) string { return a.Name })
}

// joinAssociations separates names by commas, or by semicolons if a name contains a comma.
func joinAssociations(associations []analysis.Association, count int) string {
	associationNames := listAssociationNames(associations, count)
	if slices.ContainsFunc(associationNames, func(name string) bool { return strings.Contains(name, ",") }) {
		return strings.Join(associationNames, "; ")
	}
	return strings.Join(associationNames, ", ")
}

// sortYearsLast moves terms such as "2015", which say little about a use, after the others.
func sortYearsLast(terms []analysis.Association) []analysis.Association {
	isYear := func(term analysis.Association) bool { return strings.Trim(term.Name, "0123456789") == "" }
	return append(slices.DeleteFunc(slices.Clone(terms), isYear), sliceutil.Filter(terms, isYear)...)
}

// formatUsage returns a phrase such as "in playlists named “gym” and beside Eminem", or "".
func formatUsage(usage analysis.Usage) string {
	const count = 2
	var phrases []string
	if len(usage.Terms) > 0 {
		terms := sliceutil.Map(listAssociationNames(sortYearsLast(usage.Terms), count), textformat.Quote)
		phrases = append(phrases, "in playlists named "+strings.Join(terms, " or "))
	}
	if len(usage.Artists) >= minSummaryArtists {
		phrases = append(phrases, "beside "+textformat.FormatList(listAssociationNames(usage.Artists, count)))
	}
	return strings.Join(phrases, ", ")
}
