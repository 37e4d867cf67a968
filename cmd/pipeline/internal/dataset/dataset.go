// Package dataset turns settings into one plain [Dataset]. It chooses the source, scrapes it, reads the store or the
// input files, and fetches audio features. It imports no analysis.
package dataset

import "github.com/playmine/playmine/scrape"

// Dataset holds the playlists of one command and their provenance.
type Dataset struct {
	Source          string // FilesSource, "spotify", "deezer" or "demo".
	OutputDirectory string // The parent of the report directories.
	DataDirectory   string // The parent of the stores, the history and the cache.
	StoreDirectory  string

	// Samples has one element for each distinct requested artist, in order, or one for all artists together.
	Samples []Sample
	// Scope lists the source settings that selected the playlists. Only runs with equal scopes are comparable.
	Scope []string
	// ScrapeError is the reason why the scrape stopped early, or nil. The samples hold what was stored until then.
	ScrapeError error
	// PartialReason is the reason why the samples are incomplete, or nil. It is nil in spite of a ScrapeError if the
	// scrape completed a round before it stopped, and it is set without one if the scrape reached a configured limit.
	PartialReason error
}

// Sample holds the playlists to analyze for one artist, or for all artists together.
type Sample struct {
	Artist   string // The name as the service spells it, or as the user gave it. Empty for all artists.
	ArtistID string // The service's id for the artist. Empty if unknown.
	Corpus   *scrape.Corpus
	Keywords []KeywordResult // Empty unless the playlists come from a keyword search.
	Err      error           // The reason why Corpus is empty, if the service does not know the artist.
}

// KeywordResult lists the stored playlists that one keyword search has found.
type KeywordResult struct {
	Keyword     string
	PlaylistIDs []string
}

// Logger receives a command's messages. Its methods are safe for concurrent use.
type Logger interface {
	// Debugf logs a message that only --verbose shows.
	Debugf(format string, args ...any)
	// Infof logs a message that --quiet suppresses.
	Infof(format string, args ...any)
	// Warnf logs a problem that needs user action. It is printed with --quiet too, so cron mails it.
	Warnf(format string, args ...any)
	// StartProgress shows a progress bar with the given label until finish is called.
	StartProgress(label string) (update func(done, total int64), finish func())
}
