package workflow

import (
	"context"
	"slices"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/merge"
)

// maxInspectedArtists is the number of artists that inspect lists.
const maxInspectedArtists = 20

// Inspection is the result of [Job.Inspect]: a summary of each input file, and the artists in them.
type Inspection struct {
	Files     *reports.Table
	Sentences []string       // On the unused columns, and on all files together.
	Artists   *reports.Table // nil with --csv, which prints one table.
}

// Inspect reads --input, or else the store, and each --features table.
func (j *Job) Inspect(ctx context.Context) (*Inspection, error) {
	inspectPlaylists := j.inspectInputFiles
	if len(j.Settings.Input) == 0 {
		inspectPlaylists = j.inspectStore
	}
	corpus, summaries, err := inspectPlaylists(ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range j.Settings.Features {
		summary, err := files.InspectFeatures(ctx, path, dataset.NewArtistFileOptions(j.Settings, j.Logger))
		if err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
	}
	for i := range summaries {
		summaries[i].SkipCause = dataset.AddInputHint(summaries[i].SkipCause)
	}
	inspection := &Inspection{
		Files:     render.BuildInputFileTable(summaries, j.Settings.CSV),
		Sentences: render.DescribeInput(corpus, summaries),
	}
	if !j.Settings.CSV {
		inspection.Artists = render.BuildInputArtistTable(j.listTopArtists(corpus))
	}
	return inspection, nil
}

func (j *Job) inspectStore(ctx context.Context) (*scrape.Corpus, []files.Summary, error) {
	data, err := j.loadForQuery(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	corpus := data.Samples[0].Corpus
	summary := files.Summary{
		File: data.StoreDirectory, Format: "playmine store", Playlists: corpus.PlaylistsRead, Skipped: corpus.Skipped,
		Notes: corpus.Notes,
	}
	for _, playlist := range corpus.Playlists {
		summary.Entries += playlist.Length
		for _, trackIndex := range playlist.Entries {
			if corpus.Tracks[trackIndex].Local {
				summary.Local++
			}
		}
	}
	return corpus, []files.Summary{summary}, nil
}

func (j *Job) inspectInputFiles(ctx context.Context) (*scrape.Corpus, []files.Summary, error) {
	options := dataset.NewArtistFileOptions(j.Settings, j.Logger)
	if j.Settings.CSV { // The summaries need no track.
		options.Artist = func(string) bool { return false }
	}
	update, finish := j.Logger.StartProgress("Reading playlists")
	defer finish()
	options.Progress = update
	return files.Inspect(ctx, j.Settings.Input, options)
}

// listTopArtists returns the artists with the most usable playlists, among those that match --artist if it is set.
func (j *Job) listTopArtists(corpus *scrape.Corpus) []merge.ArtistCount {
	artists := merge.CountArtists(corpus, j.Settings.MinSongs)
	if len(j.Settings.Artist) > 0 {
		isRequested := merge.NewArtistFilter(j.Settings.Artist)
		artists = slices.DeleteFunc(artists, func(artist merge.ArtistCount) bool { return !isRequested(artist.Name) })
	}
	return artists[:min(len(artists), maxInspectedArtists)]
}
