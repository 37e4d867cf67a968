package render

import (
	"cmp"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// FormatClusterName returns the titles of the cluster's representative songs, and what else identifies it.
func FormatClusterName(songs *analysis.SongIndex, cluster *analysis.Cluster) string {
	const maxTerms, maxArtists = 2, 2
	titles := sliceutil.Map(cluster.RepresentativeRows, func(row int) string { return songs.Song(row).Title })
	parts := []string{strings.Join(titles, " / "), cluster.MainAlbum}
	usage := cmp.Or(formatExtremeFeatures(cluster.ExtremeFeatures),
		joinAssociations(sortYearsLast(cluster.Usage.Terms), maxTerms),
		formatWithArtists(cluster.Usage.Artists, maxArtists))
	if usage == "" && cluster.MainPlaylist != "" {
		usage = "from " + cluster.MainPlaylist
	}
	return strings.Join(sliceutil.Filter(append(parts, usage), func(part string) bool { return part != "" }), " · ")
}

// formatWithArtists returns "with A, B" for up to count artists, or "" if there are too few.
func formatWithArtists(artists []analysis.Association, count int) string {
	if len(artists) < minSummaryArtists {
		return ""
	}
	return "with " + joinAssociations(artists, count)
}

// formatExtremeFeatures returns a phrase such as "high energy, low acousticness".
func formatExtremeFeatures(means []analysis.FeatureMean) string {
	return strings.Join(sliceutil.Map(means, func(m analysis.FeatureMean) string {
		if m.Mean < 0 {
			return "low " + scrape.FeatureNames[m.Feature]
		}
		return "high " + scrape.FeatureNames[m.Feature]
	}), ", ")
}

// formatByArtist returns " by ARTIST", or "" if artist is empty.
func formatByArtist(artist string) string {
	if artist == "" {
		return ""
	}
	return " by " + artist
}

// formatSong returns the quoted title and, for a catalog of all artists, the artist.
func (r *renderer) formatSong(song *merge.Song) string {
	if r.songs.HasAllArtists() {
		return textformat.Quote(song.Title) + formatByArtist(song.Artist())
	}
	return textformat.Quote(song.Title)
}

func (r *renderer) formatRow(row int) string { return r.formatSong(r.songs.Song(row)) }

func getPlaylistName(playlist *scrape.Playlist) string { return cmp.Or(playlist.Name, playlist.ID) }

// formatPlaylist returns the quoted name and the length of playlist.
func formatPlaylist(playlist *scrape.Playlist) string {
	return textformat.Quote(getPlaylistName(playlist)) + " (" + textformat.FormatCount(playlist.Length, "song") + ")"
}

func formatExclusionHint(playlist *scrape.Playlist) string {
	return "--exclude-playlist " + shellescape.Quote(cmp.Or(playlist.ID, playlist.Name)) + " leaves it out."
}
