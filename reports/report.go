package reports

import "slices"

// Report is the result of one run for one subject.
type Report struct {
	Title       string   // The artist, or another subject.
	Subtitle    string   // One line that describes the corpus.
	Notice      string   // Shown first, for example to say that the data is invented or partial.
	Findings    []string // The results as sentences, the main one first.
	Warnings    []string // Reasons to doubt a result.
	Omissions   []string // What the run could not compute or did not use, and why.
	Attribution string   // The footer's credit to the services that the data came from.
	Tables      []*Table
	Playlists   []Playlist
}

// Playlist is an ordered list of songs.
type Playlist struct {
	File  string // A base name without an extension.
	Title string
	Songs []Song
}

// Song is an entry of a [Playlist].
type Song struct {
	Title, Artist string
	Link          string // Empty if no service has the song.
	DurationMS    int
}

// FindTable returns the table with the given name, or nil.
func (r *Report) FindTable(name string) *Table {
	return findTable(r.Tables, func(table *Table) bool { return table.Name == name })
}

// findSongTable returns the table that has a Popularity, or nil.
func (r *Report) findSongTable() *Table {
	return findTable(r.Tables, func(table *Table) bool { return table.Popularity != nil })
}

func findTable(tables []*Table, matches func(*Table) bool) *Table {
	index := slices.IndexFunc(tables, matches)
	if index < 0 {
		return nil
	}
	return tables[index]
}

// listTables returns the tables that are written in format.
func (r *Report) listTables(format string) []*Table {
	return slices.DeleteFunc(slices.Clone(r.Tables), func(table *Table) bool { return !table.supportsFormat(format) })
}
