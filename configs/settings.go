// Package configs declares the settings, their defaults and their checks.
//
// A setting is declared once, as a tagged field. Its flag --min-songs, its
// variable PLAYMINE_MIN_SONGS and its key min-songs all follow from the field.
package configs

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
)

// Settings holds everything that more than one command reads. Every command
// accepts all of them, so one settings file or set of flags serves all.
type Settings struct {
	Corpus   `group:"Playlists"`
	Scrape   `group:"Scraping"`
	Analysis `group:"Analysis"`
	Paths    `group:"Paths"`
	Changes  `group:"Changes"`
	Lyrics   `group:"Lyrics"`
	Reports  `group:"Reports"`
	Query    `group:"Printing"`
	General  `group:"General"`
	Tables   `kong:"-"`

	flags         []*kong.Flag
	explicitFlags map[string]bool   // The flags whose value is not the default.
	origins       map[string]string // By flag name, the variable or the file and line that gave the value.
}

// Corpus selects the playlists and songs to read.
type Corpus struct {
	Artist          []string `sep:"none" placeholder:"NAME" help:"The artist. Repeat it for one set of reports each."`
	All             bool     `help:"Take every artist's songs together."`
	Guest           bool     `help:"Count the artist's guest appearances too."`
	Input           []string `sep:"none" placeholder:"PATH" help:"A file, directory, .zip or .gz of playlists. Repeatable."`
	Source          string   `placeholder:"NAME" help:"Where playlists come from: spotify, deezer or demo."`
	Features        []string `sep:"none" placeholder:"PATH" help:"A table of audio features. Repeatable."`
	Column          []string `sep:"none" placeholder:"FIELD=HEADER" help:"Name the column of a table that holds a field. Repeatable."`
	ExcludePlaylist []string `sep:"none" placeholder:"ID" help:"Leave out a playlist, by id, link or name. Repeatable."`
	MinSongs        int      `default:"2" help:"Keep playlists with this many distinct songs by the artist."`
	MinPlaylists    int      `placeholder:"N" help:"Keep songs in this many playlists (default 1; with --all, up to 5 by corpus size)."`
}

// The values of --method.
const (
	CooccurrenceMethod = "cooccurrence"
	ArticleMethod      = "article"
)

// Analysis tunes the clustering.
type Analysis struct {
	Method    string       `default:"cooccurrence" help:"The results that lead: cooccurrence, or article for TF-IDF and k-means."`
	K         ClusterCount `default:"9" placeholder:"N" help:"The number of clusters, or auto (default auto for cooccurrence, 9 for k-means)."`
	Resamples int          `default:"20" help:"Bootstrap resamples for stability, confidence and rank intervals; 0 turns them off."`
}

// Paths tunes paths and analogies.
type Paths struct {
	Length     int `default:"8" help:"The songs on a path through the neighbor graph."`
	Dimensions int `default:"9" help:"The principal components of analogies and of straight-line paths, which it selects."`
	Steps      int `default:"50" help:"The steps between two waypoints of a straight-line path, which it selects."`
}

// Changes selects the earlier run that a run is compared with.
type Changes struct {
	Since   int    `default:"7" placeholder:"DAYS" help:"Measure changes from the newest run at least this old (default 7; 0 is the last run that differed)."`
	History string `placeholder:"NAME" help:"Name a series of runs, so that inputs with different paths are compared."`
}

// Reports selects the output formats and the output directory.
type Reports struct {
	Out        string   `default:"out" help:"The directory for reports."`
	Formats    []string `default:"csv,xlsx,html,m3u" placeholder:"KIND" help:"The formats to write: csv, xlsx, html, m3u or parquet (default ${default})."`
	CSVDialect string   `name:"csv-dialect" default:"excel" help:"excel, excel-semicolon or plain."`
}

// Query selects the output format of a query command.
type Query struct {
	CSV bool `name:"csv" help:"Print one table of plain CSV and nothing else."`
}

// General holds the settings of every command.
type General struct {
	Config   string `placeholder:"FILE" help:"A TOML file of settings."`
	Data     string `default:"data" help:"The directory for the store, history and caches."`
	Encoding string `placeholder:"NAME" help:"The encoding of data files without a byte order mark, such as windows-1252 (default UTF-8)."`
	Contact  string `hidden:""` // For the User-Agent. It is hidden so that run.json omits it.
	Seed     uint64 `default:"1" help:"The random seed."`
	Quiet    bool   `short:"q" help:"Print nothing on success."`
	Verbose  bool   `short:"v" help:"Print each step and request."`
}

// Tables holds the settings that only the TOML file can give.
type Tables struct {
	Merges         []Merge             `toml:"merge"`
	Albums         []Album             `toml:"album"`
	NamedPaths     []Path              `toml:"path"`
	ArtistKeywords map[string][]string `toml:"artist-keywords"`
}

// mapByKey returns a pointer to each table, under its key in the TOML file.
func (t *Tables) mapByKey() map[string]any {
	return map[string]any{
		"merge": &t.Merges, "album": &t.Albums, "path": &t.NamedPaths, "artist-keywords": &t.ArtistKeywords,
	}
}

// Merge makes the songs, given by id or title, one song or keeps them apart.
type Merge struct {
	Songs []string `toml:"songs" json:"songs"`
	Apart bool     `toml:"apart" json:"apart"`
}

// Album overrides the album of the songs, which are given by id or title.
type Album struct {
	Name   string   `toml:"name" json:"name"`
	Songs  []string `toml:"songs" json:"songs"`
	Artist string   `toml:"artist" json:"artist"` // Empty for every artist of the run.
}

// Path lists the waypoints of a path for paths.csv.
type Path struct {
	Artist string   `toml:"artist" json:"artist"` // Empty for every artist of the run.
	Songs  []string `toml:"songs" json:"songs"`
}

// ClusterCount is a number of clusters, or [Auto].
type ClusterCount int

// Auto lets the data choose the number of clusters.
const Auto ClusterCount = 0

// UnmarshalText reads "auto" or a number.
func (k *ClusterCount) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), "auto") {
		*k = Auto
		return nil
	}
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 1 || n > maxClusters {
		return fmt.Errorf("%q is neither auto nor a number from 1 to %d", text, maxClusters)
	}
	*k = ClusterCount(n)
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (k ClusterCount) MarshalText() ([]byte, error) {
	if k == Auto {
		return []byte("auto"), nil
	}
	return strconv.AppendInt(nil, int64(k), 10), nil
}

// EffectiveMinPlaylists returns --min-playlists, or its default. With --all, a small corpus can lower the default.
func (c *Corpus) EffectiveMinPlaylists() int {
	switch {
	case c.MinPlaylists > 0:
		return c.MinPlaylists
	case c.All:
		return 5
	}
	return 1
}

// Columns returns the header that --column gives each field.
func (c *Corpus) Columns() map[string]string {
	headers := map[string]string{}
	for _, column := range c.Column {
		field, header, _ := strings.Cut(column, "=")
		headers[strings.TrimSpace(field)] = header
	}
	return headers
}
