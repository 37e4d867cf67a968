package querycache

import (
	"bytes"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// WriteSparse appends a sparse matrix.
func (e *Encoder) WriteSparse(matrix *embed.Sparse) {
	columnCount, rowOffsets, columnIndexes, values := matrix.RawCSR()
	e.WriteNumbers([]int{columnCount})
	e.WriteNumbers(rowOffsets)
	e.WriteNumbers(columnIndexes)
	e.WriteNumbers(values)
}

// ReadSparse returns the matrix that [Encoder.WriteSparse] wrote.
func (d *Decoder) ReadSparse() *embed.Sparse {
	return embed.NewSparse(d.ReadNumbers[int]()[0], d.ReadNumbers[int](), d.ReadNumbers[int32](),
		d.ReadNumbers[float64]())
}

// WriteDense appends a dense matrix.
func (e *Encoder) WriteDense(matrix *mat.Dense) {
	raw := mat.DenseCopyOf(matrix).RawMatrix()
	e.WriteNumbers([]int{raw.Rows, raw.Cols})
	e.WriteNumbers(raw.Data)
}

// ReadDense returns the matrix that [Encoder.WriteDense] wrote.
func (d *Decoder) ReadDense() *mat.Dense {
	shape := d.ReadNumbers[int]()
	return mat.NewDense(shape[0], shape[1], d.ReadNumbers[float64]())
}

// WriteCatalog appends a catalog, without the fields that only reports show: audio features, merge reasons and notes.
func (e *Encoder) WriteCatalog(catalog *merge.Catalog) {
	e.writeRecords(len(catalog.Songs), func(w *recordWriter, i int) { w.writeSong(&catalog.Songs[i]) })
	e.WriteNumbers(catalog.SongIndexByTrack)
	e.WriteStrings([]string{catalog.Artist, catalog.ArtistID})
}

// ReadCatalog returns the catalog that [Encoder.WriteCatalog] wrote.
func (d *Decoder) ReadCatalog() *merge.Catalog {
	catalog := &merge.Catalog{Songs: d.readRecords((*recordReader).readSong), SongIndexByTrack: d.ReadNumbers[int32]()}
	artist := d.ReadStrings()
	catalog.Artist, catalog.ArtistID = artist[0], artist[1]
	return catalog
}

// writeSong writes a release's track only if its encoding differs from the song's, which is rare.
func (w *recordWriter) writeSong(song *merge.Song) {
	songStart := len(*w)
	w.writeTrack(&song.Track)
	encodedSong := (*w)[songStart:]
	w.writeInt(len(song.Releases))
	for _, release := range song.Releases {
		w.writeInt(int(release.Track))
		flagStart := len(*w)
		w.writeBool(true)
		trackStart := len(*w)
		w.writeTrack(release.Source)
		if bytes.Equal((*w)[trackStart:], encodedSong) {
			*w = (*w)[:flagStart]
			w.writeBool(false)
		}
	}
}

func (r *recordReader) readSong(song *merge.Song) {
	r.readTrack(&song.Track)
	song.Releases = sliceutil.AllocateFromSlab(&r.releaseSlab, r.readInt(), r.slabSize)
	for i := range song.Releases {
		release := &song.Releases[i]
		release.Track, release.Source = int32(r.readInt()), &song.Track
		if hasOwnTrack := r.readBool(); hasOwnTrack {
			release.Source = &sliceutil.AllocateFromSlab(&r.trackSlab, 1, r.slabSize)[0]
			r.readTrack(release.Source)
		}
	}
}

func (w *recordWriter) writeTrack(track *scrape.Track) {
	for _, text := range [...]string{track.ID, track.Title, track.Album, track.AlbumID, track.ReleaseDate, track.ISRC} {
		w.writeString(text)
	}
	for _, texts := range [...][]string{track.Artists, track.ArtistIDs, track.AlbumArtists, track.AlbumArtistIDs} {
		w.writeStrings(texts)
	}
	w.writeInt(int(track.DurationMS))
	w.writeBool(track.Compilation)
	w.writeBool(track.Local)
	w.writeBool(track.Single)
}

func (r *recordReader) readTrack(track *scrape.Track) {
	track.ID, track.Title = r.readString(), r.readString()
	track.Album, track.AlbumID = r.readString(), r.readString()
	track.ReleaseDate, track.ISRC = r.readString(), r.readString()
	track.Artists, track.ArtistIDs = r.readStrings(), r.readStrings()
	track.AlbumArtists, track.AlbumArtistIDs = r.readStrings(), r.readStrings()
	track.DurationMS, track.Compilation, track.Local = int32(r.readInt()), r.readBool(), r.readBool()
	track.Single = r.readBool()
}

// WritePlaylists appends playlists, without their tracks and without the dates of their entries.
func (e *Encoder) WritePlaylists(playlists []scrape.Playlist) {
	e.writeRecords(len(playlists), func(w *recordWriter, i int) {
		playlist := &playlists[i]
		w.writeString(playlist.ID)
		w.writeString(playlist.Name)
		w.writeInt(playlist.Length)
		w.writeBool(playlist.Unordered)
		w.writeBool(playlist.Followers != nil)
		if playlist.Followers != nil {
			w.writeInt(*playlist.Followers)
		}
	})
	e.writePlaylistField(playlists, getEntries)
	e.writePlaylistField(playlists, getPositions)
	e.writePlaylistField(playlists, getOtherArtists)
}

// ReadPlaylists returns the playlists that [Encoder.WritePlaylists] wrote.
func (d *Decoder) ReadPlaylists() []scrape.Playlist {
	playlists := d.readRecords(func(r *recordReader, playlist *scrape.Playlist) {
		playlist.ID, playlist.Name = r.readString(), r.readString()
		playlist.Length, playlist.Unordered = r.readInt(), r.readBool()
		if hasFollowers := r.readBool(); hasFollowers {
			playlist.Followers = new(r.readInt())
		}
	})
	d.readPlaylistField(playlists, getEntries)
	d.readPlaylistField(playlists, getPositions)
	d.readPlaylistField(playlists, getOtherArtists)
	return playlists
}

func getEntries(playlist *scrape.Playlist) *[]int32   { return &playlist.Entries }
func getPositions(playlist *scrape.Playlist) *[]int32 { return &playlist.Positions }
func getOtherArtists(playlist *scrape.Playlist) *[]scrape.ArtistEntryCount {
	return &playlist.OtherArtists
}

// writePlaylistField appends one slice field of all playlists as offsets and concatenated values.
func (e *Encoder) writePlaylistField[T Number](playlists []scrape.Playlist, getField func(*scrape.Playlist) *[]T) {
	offsets := make([]int, len(playlists)+1)
	for i := range playlists {
		offsets[i+1] = offsets[i] + len(*getField(&playlists[i]))
	}
	values := make([]T, 0, offsets[len(playlists)])
	for i := range playlists {
		values = append(values, *getField(&playlists[i])...)
	}
	e.WriteNumbers(offsets)
	e.WriteNumbers(values)
}

// readPlaylistField sets the field that writePlaylistField wrote. An empty slice becomes nil.
func (d *Decoder) readPlaylistField[T Number](playlists []scrape.Playlist, getField func(*scrape.Playlist) *[]T) {
	offsets, values := d.ReadNumbers[int](), d.ReadNumbers[T]()
	for i := range playlists {
		if from, to := offsets[i], offsets[i+1]; from < to {
			*getField(&playlists[i]) = values[from:to:to]
		}
	}
}
