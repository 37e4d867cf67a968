package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
	"golang.org/x/sync/errgroup"

	"github.com/playmine/playmine/scrape"
)

const playlistsPerSlice = 1000

// generateInput returns the path of the named input, and calls write to create it unless it exists.
func (b *benchmark) generateInput(name string, write func(path string) error) (string, error) {
	path := filepath.Join(b.options.Inputs, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	fmt.Fprintf(os.Stderr, "Generating %s\n", path)
	partialPath := filepath.Join(b.options.Inputs, "partial-"+name)
	if err := write(partialPath); err != nil {
		return "", err
	}
	return path, os.Rename(partialPath, path)
}

func (b *benchmark) generateSliceDirectory(ctx context.Context, count int) (string, error) {
	return b.generateInput(fmt.Sprint("slices", count), func(directory string) error {
		if err := os.MkdirAll(directory, 0o777); err != nil {
			return err
		}
		return forEachSlice(ctx, count, func(name string, text []byte) error {
			return os.WriteFile(filepath.Join(directory, name), text, 0o666)
		})
	})
}

// generateSliceParquet writes the entries of count slices as one long table, through playmine's export command.
func (b *benchmark) generateSliceParquet(ctx context.Context, count int) (string, error) {
	return b.generateInput(fmt.Sprint("slices", count, ".parquet"), func(path string) error {
		directory, err := b.generateSliceDirectory(ctx, count)
		if err != nil {
			return err
		}
		_, err = b.measureInNewDirectory(ctx, b.newPipelineCommand("export", "--input", directory, "--to", path))
		return err
	})
}

// generateSliceZip compresses each slice in memory, so the uncompressed JSON is never written to disk.
func (b *benchmark) generateSliceZip(ctx context.Context, count int) (string, error) {
	return b.generateInput(fmt.Sprint("slices", count, ".zip"), func(path string) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		var mutex sync.Mutex
		archive := zip.NewWriter(file)
		err = forEachSlice(ctx, count, func(name string, text []byte) error {
			compressed, err := compressDeflate(text)
			if err != nil {
				return err
			}
			header := &zip.FileHeader{
				Name: "data/" + name, Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(text),
				CompressedSize64: uint64(len(compressed)), UncompressedSize64: uint64(len(text)),
			}
			mutex.Lock()
			defer mutex.Unlock()
			member, err := archive.CreateRaw(header)
			if err == nil {
				_, err = member.Write(compressed)
			}
			return err
		})
		return cmp.Or(err, archive.Close(), file.Close())
	})
}

func compressDeflate(text []byte) ([]byte, error) {
	var compressed bytes.Buffer
	compressor, err := flate.NewWriter(&compressed, flate.DefaultCompression)
	if err != nil {
		return nil, err
	}
	_, err = compressor.Write(text)
	err = cmp.Or(err, compressor.Close())
	return compressed.Bytes(), err
}

// forEachSlice generates slices in the layout of the Million Playlist Dataset, on all cores.
func forEachSlice(ctx context.Context, count int, visit func(name string, text []byte) error) error {
	group, groupContext := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < count*playlistsPerSlice && groupContext.Err() == nil; first += playlistsPerSlice {
		group.Go(func() error {
			span := fmt.Sprintf("%d-%d", first, first+playlistsPerSlice-1)
			text := fmt.Appendf(make([]byte, 0, 40<<20), sliceStart, span)
			for number := first; number < first+playlistsPerSlice; number++ {
				text = appendPlaylist(text, number)
			}
			return visit("mpd.slice."+span+".json", append(bytes.TrimSuffix(text, []byte(", ")), "\n    ]\n}"...))
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// The dataset ends a line with a comma and a space, which the ~ stands for.
var sliceStart, playlistStart, trackText, playlistEnd = expandLineEnds(`{
    "info": {
        "slice": "%s"~
        "version": "v1"
    }~
    "playlists": [`), expandLineEnds(`
        {
            "name": "mix %d"~
            "collaborative": "false"~
            "pid": %d~
            "modified_at": %d~
            "num_tracks": %d~
            "num_followers": 1~
            "tracks": [`), expandLineEnds(`
                {
                    "pos": %d~
                    "artist_name": "%s"~
                    "track_uri": "spotify:track:%s"~
                    "artist_uri": "spotify:artist:%s"~
                    "track_name": %+q~
                    "album_uri": "spotify:album:%s"~
                    "duration_ms": %d~
                    "album_name": "Album %d by %d"
                }~`), expandLineEnds(`
            ]
        }~`)

func expandLineEnds(layout string) string { return strings.ReplaceAll(layout, "~", ", ") }

func appendPlaylist(text []byte, number int) []byte {
	songs, genre := generatePlaylist(number)
	text = fmt.Appendf(text, playlistStart, genre, number, 1_400_000_000+100*number, len(songs))
	for position, s := range songs {
		album := s.number / songsPerAlbum
		durationMS := 150_000 + (s.artist%1000*7919+s.number*104_729)%150_000
		text = fmt.Appendf(text, trackText, position, formatArtistName(s.artist), s.formatID(),
			generateID(s.artist, -1), s.formatTitle(), generateID(s.artist, songsPerArtist+album),
			durationMS, album, s.artist)
	}
	return append(bytes.TrimSuffix(text, []byte(", ")), playlistEnd...)
}

// generateArtistTable writes a long CSV of artist 0's entries in playlistCount playlists that each hold
// two or more of its songs.
func (b *benchmark) generateArtistTable(playlistCount int) (string, error) {
	return b.generateInput(fmt.Sprint("artist", playlistCount, ".csv"), func(path string) error {
		rows := [][]string{{"playlist_id", "playlist_length", "track_id", "track_name", "artist_name"}}
		for number, kept := 0, 0; kept < playlistCount; number++ {
			songs, _ := generatePlaylist(number)
			id, length := fmt.Sprint("p", number), strconv.Itoa(len(songs))
			songs = slices.DeleteFunc(songs, func(s song) bool { return s.artist != 0 })
			if slices.ContainsFunc(songs, func(s song) bool { return s != songs[0] }) {
				kept++
				for _, s := range songs {
					rows = append(rows, []string{id, length, s.formatID(), s.formatTitle(), formatArtistName(0)})
				}
			}
		}
		return writeCSV(path, rows)
	})
}

// generateFeatures writes a table of random audio features for artist 0's songs.
func (b *benchmark) generateFeatures() (string, error) {
	return b.generateInput("features.csv", func(path string) error {
		random := rand.New(rand.NewPCG(2, 0))
		rows := [][]string{append([]string{"track_id"}, scrape.FeatureNames[:]...)}
		for number := range songsPerArtist {
			row := []string{song{0, number}.formatID()}
			for _, name := range scrape.FeatureNames {
				value := random.Float64()
				switch name {
				case "loudness":
					value = 18*value - 20
				case "tempo":
					value = 110*value + 70
				}
				row = append(row, fmt.Sprintf("%.4f", value))
			}
			rows = append(rows, row)
		}
		return writeCSV(path, rows)
	})
}

func writeCSV(path string, rows [][]string) error {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}
