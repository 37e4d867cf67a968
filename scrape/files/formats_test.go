package files

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/store"
)

// samples has a file of each format and version. They are also the fuzz seeds.
var samples = []struct {
	name, content, format string
	skipped               map[string]int
	expected              []string
}{
	{
		name: "long.csv", format: "long table",
		content: "playlist_id,playlist_name,position,track_id,track_name,artist_name,playlist_length\n" +
			"1,Mix,1,@a,Yonkers,\"Tyler, The Creator\",40\n2,Mix,0,t9,,,\n1,Mix,0,@b,NA,\"10,000 Maniacs\",40\n",
		expected: []string{"1 Mix 40: @b|NA|10,000 Maniacs, @a|Yonkers|Tyler, The Creator", "2 Mix 1: t9||"},
	},
	{
		name:   "tidy.tsv",
		format: "long table",
		content: "track_id\ttrack_name\ttrack_artist\tplaylist_name\tplaylist_id\n@a\tHalo\tBeyoncé\tPop\t@p\n" +
			"@b\tNA\tNA\tPop\t@p\n",
		expected: []string{"@p Pop 2: @a|Halo|Beyoncé, @b||"},
	},
	{
		name:   "pichl.csv",
		format: "long table",
		content: `"user_id", "artistname", "trackname", "playlistname"` + "\n" +
			`"u1","David Bowie",""Heroes"","Mix"` + "\n" + `"u2","Beethoven","No. 3 "Eroica", Op. 55","Mix"` + "\n" +
			`"u1","Prince","Kiss - 12"" Mix","Mix"` + "\n",
		expected: []string{
			`#1 Mix 2: |"Heroes"|David Bowie, |Kiss - 12" Mix|Prince`,
			`#2 Mix 1: |No. 3 "Eroica", Op. 55|Beethoven`,
		},
	},
	{
		name: "app (1).csv", format: "Exportify CSV", skipped: map[string]int{scrape.SkippedEpisode: 1},
		content: "Track URI,Track Name,Artist URI(s),Artist Name(s),Added At\n" +
			`spotify:track:@a,A,"x, y","Tyler\, The Creator, Kali Uchis",` + "\n" +
			`spotify:track:@b,B,x,"Earth, Wind & Fire",` + "\n" +
			"spotify:local:My+Band::Caf%C3%A9:61,,,,\nspotify:episode:@e,Talk,,,\n",
		expected: []string{"app 3: @a|A|Tyler, The Creator+Kali Uchis, @b|B|Earth, Wind & Fire, |Café|My Band"},
	},
	{
		name:   "net.csv",
		format: "Exportify CSV",
		content: "\ufeffSpotify ID,Artist IDs,Track Name,Artist Name(s),Energy\n" +
			"@a,\"x,y\",A,\"Tyler, The Creator,Drake\"\n@b,undefined,B,Drake;Future,0.5\n",
		expected: []string{"net 2: @a|A|Tyler, The Creator+Drake, @b|B|Drake+Future"},
	},
	{
		name: "日本.csv", format: "Exportify CSV",
		content:  "トラックURI,トラック名,アーティスト名\nspotify:track:@a,Aqua,坂本龍一\n",
		expected: []string{"日本 1: @a|Aqua|坂本龍一"},
	},
	{
		name: "slice.json", format: "Million Playlist JSON",
		content: `{"info": {}, "playlists": [{"name": "Lotus ", "pid": 7, "num_tracks": 25, "tracks": [
			{"pos": 0, "artist_name": "Beyonc\u00e9", "track_uri": "spotify:track:@a", "track_name": "\"Halo\" [Live]"},
			{"pos": 1, "artist_name": "Drake", "track_uri": "spotify:track:@b", "track_name": 1979},
			{"track_uri": "spotify:track:@c", "track_name": "C", "artist_name": "Drake"}]}]}`,
		expected: []string{`7 Lotus 25: @a|"Halo" [Live]|Beyoncé, @b|1979|Drake, @c|C|Drake`},
	},
	{
		name: "bare", format: "Million Playlist JSON",
		content:  `[{"tracks":[{"track_uri":"spotify:track:@a","track_name":"A","artist_name":"X"}],"pid":1}]`,
		expected: []string{"1  1: @a|A|X"},
	},
	{
		name: "Playlist1.json", format: "Spotify account data", skipped: map[string]int{scrape.SkippedEpisode: 1},
		content: `{"playlists": [{"name": "Mix", "lastModifiedDate": "2020-01-01", "items": [
			{"track": {"trackName": "A", "artistName": "X", "trackUri": "spotify:track:@a"}, "episode": null},
			{"track": {"trackName": "B", "artistName": "X"}}, {"track": null, "episode": {"episodeName": "Talk"}},
			{"track": null, "localTrack": {"uri": "spotify:local:Y:Album:C+D:100"}}]}]}`,
		expected: []string{"Mix 3: @a|A|X, |B|X, |C D|Y"},
	},
	{
		name: "archive.json", format: "playlist archive", skipped: map[string]int{"removed track": 1},
		content: `{"url": "https://open.spotify.com/playlist/@p", "original_name": "Hits", "tracks": [
			{"name": "A", "url": "https://open.spotify.com/track/@a", "artists": [{"name": "X"}, {"name": "Y"}]},
			{"name": "B", "url": "", "date_removed": "2020-01-01"}]}`,
		expected: []string{"@p Hits 1: @a|A|X+Y"},
	},
	{
		name: "spotify.json", format: "Spotify reply", skipped: map[string]int{scrape.SkippedNull: 1},
		content: `{"id": "@p", "name": "Mix", "owner": {"id": "o"},
			"items": {"items": [{"item": {"id": "@a", "name": "A", "artists": [{"name": "X"}]}}, {"item": null}]},
			"tracks": {"items": [{"track": {"id": "@a", "name": "A", "artists": [{"name": "X"}]}}, {"track": null}]}}`,
		expected: []string{"@p Mix 1: @a|A|X"},
	},
	{
		name:   "backup.json",
		format: "Spotify reply",
		content: `{"playlists": [{"name": "Liked", "tracks": [{"track": {"id": "@a", "name": "A",
			"artists": [{"name": "X"}]}}]}]}`,
		expected: []string{"Liked 1: @a|A|X"},
	},
	{
		name:   "deezer.json",
		format: "Deezer reply",
		content: `{"id": 5, "title": "Mix", "nb_tracks": 2, "type": "playlist", "tracks": {"data": [{"id": 9,
			"title": "A", "artist": {"name": "X"}}]}}`,
		expected: []string{"deezer:5 Mix 1: deezer:9|A|X"},
	},
	{
		name:   "a.jspf",
		format: "JSPF",
		content: `{"playlist": {"title": "Mix", "track": [{"title": "A", "creator": "X",
			"identifier": ["https://open.spotify.com/track/@a?si=1"]},
			{"location": "file:///music/01%20Y%20-%20B.mp3"}]}}`,
		expected: []string{"Mix 2: @a|A|X, |B|Y"},
	},
	{
		name:   "a.xspf",
		format: "XSPF",
		content: "<?xml version='1.0' encoding='ISO-8859-1'?><playlist xmlns='http://xspf.org/ns/0/'>" +
			"<title>R&amp;B</title><trackList>" +
			"<track><title>Halo</title><creator>Beyonc\xe9</creator>" +
			"<location>spotify:track:@a</location></track></trackList></playlist>",
		expected: []string{"R&B 1: @a|Halo|Beyoncé"},
	},
	{
		name:   "a.m3u",
		format: "M3U",
		content: "#EXTM3U\r\n#PLAYLIST:Mix\r\n#EXTINF:-1 group=\"a,b\",X\u00a0–\u00a0Help! - Live\r\na.mp3\r\n" +
			"C:\\Music\\50 Cent - B.mp3\r\nhttps://www.deezer.com/en/track/9\r\n",
		expected: []string{"Mix 3: |Help! - Live|X, |B|50 Cent, deezer:9||"},
	},
	{
		name: "itunes.m3u", format: "M3U",
		content: "#EXTM3U\r#EXTINF:1,Help! - Remastered - AC/DC\r/Music/AC_DC/Album/1-01 Help! - Remast.m4a\r" +
			"#EXTINF:1,Halo? - X\r/Music/Compilations/Hits/02 Halo_.m4a\r#EXTINF:1,A - Live - X\rD:/Rips/A.mp3\r" +
			"#EXTINF:1,X - A\rA/CD1/a.mp3\r",
		expected: []string{"itunes 4: |Help! - Remastered|AC/DC, |Halo?|X, |A - Live|X, |A|X"},
	},
	{
		name:   "library.m3u8",
		format: "M3U",
		content: "#EXTINF:0,03 A.mp3\n..\\X\\Album\\03 A.mp3\nY/1999 - Album/CD 2/01 - B.flac\n" +
			"Music/Z - Album/1. C.mp3\nMusic/Album/01 D.mp3\n" +
			"X%20-%20E.mp3\n#EXTART:W\n#EXTINF:1,F - Live\nf.mp3\n",
		expected: []string{"library 6: |A|X, |B|Y, |C|Z, |D|, |E|X, |F - Live|W"},
	},
	{
		name:   "copied.txt",
		format: "M3U",
		content: "https://open.spotify.com/local/My%20Band/Album/4:44/61\n" +
			"https://open.spotify.com/intl-de/track/@a?si=1\n",
		expected: []string{"copied 2: |4:44|My Band, @a||"},
	},
	{
		name: "pandas.csv", format: "long table",
		content: ",track.id,track.name,track.artists,name\n" +
			`0,@a,A,"[{'id': 'x', 'name': 'X', 'type': 'artist'}, {'name': ""Y's"", 'type': 'artist'}]",Mix` + "\n",
		expected: []string{"Mix 1: @a|A|X+Y's"},
	},
	{
		name: "Evening.txt", format: "Apple Music text",
		content:  "Name\tArtist\tComposer\tAlbum\tTime\r\"Heroes\"\tX\r\"Til\tX\t\tB\t200\rThe 7\"\tY\t\tB\t200\r",
		expected: []string{`Evening 3: |"Heroes"|X, |"Til|X, |The 7"|Y`},
	},
	{
		name: "Library.xml", format: "Apple Music library", skipped: map[string]int{scrape.SkippedEpisode: 1},
		content: `<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "a.dtd">
			<plist version="1.0"><dict><key>Playlists</key><array>
			<dict><key>Name</key><string>Mediathek</string><key>Master</key><true/></dict>
			<dict><key>Name</key><string>R&#38;B</string><key>Playlist Items</key><array>
				<dict><key>Track ID</key><integer>1</integer></dict><dict><key>Track ID</key><integer>2</integer></dict>
			</array></dict></array><key>Tracks</key><dict>
			<key>1</key><dict><key>Track ID</key><integer>1</integer><key>Name</key><string>Artist</string>
				<key>Artist</key><string>X</string></dict>
			<key>2</key><dict><key>Track ID</key><integer>2</integer><key>Podcast</key><true/></dict>
			</dict></dict></plist>`,
		expected: []string{"R&B 1: |Artist|X"},
	},
	{
		name:   "shazam.csv",
		format: "song list",
		content: "Shazam Library\nIndex,TagTime,Title,Artist,URL,TrackKey\n" +
			"1,2024-03-02,A,X,https://example.com/track/1,1\n",
		expected: []string{"shazam 1: |A|X"},
	},
	{
		name: "soundiiz.csv", format: "song list",
		content:  "\ufefftitle;artist;album;isrc;trackId;duration;url\nA;X;;;9;225s;https://www.deezer.com/track/9\n",
		expected: []string{"soundiiz 1: deezer:9|A|X"},
	},
	{
		name: "music library songs.csv", format: "song list",
		content:  "Video ID,Song Title,Album Title,Artist Name 1,Artist Name 2\nv,A,,X,Y\nw,B,,X,\n\n\n",
		expected: []string{"music library songs 2: |A|X+Y, |B|X"},
	},
	{
		name:    "tunemymusic.csv",
		format:  "long table",
		skipped: map[string]int{"album or artist row": 2},
		content: "Track name,Artist name,Album,Playlist name,Type,ISRC\nA,X - Topic,,Mix,Playlist,\n" +
			"X - B,,,Mix,Playlist,\n" +
			"Blue Ferry - C,BlueFerryVEVO,,Mix,Playlist,\nX - Live,X,,Mix,Playlist,\n" +
			"A,X,A,Favorite Albums,Album,\nX,,,Favorite Artists,Artist,\n",
		expected: []string{"Mix 4: |A|X, |B|X, |C|Blue Ferry, |X - Live|X"},
	},
	{
		name:   "unquoted.tsv",
		format: "long table",
		content: "playlist\ttitle\tartist\nMix\t\"Heroes\" - Live\tX\nMix\t\"12\"\" Mix\"\tX\nMix\t\"Two\n" +
			"lines\"\tX\n",
		expected: []string{"Mix 3: |\"Heroes\" - Live|X, |12\" Mix|X, |Two\nlines|X"},
	},
}

func TestEachFormatPlainAndCompressed(t *testing.T) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			plain := fileTree{s.name: expandIDs(s.content)}
			_, summaries, err := Inspect(t.Context(), []string{plain.write(t)}, Options{})
			if err != nil {
				t.Fatal(err)
			}
			assertEqual(t, summaries[0].Format, s.format)
			assertEqual(t, summaries[0].Skipped, s.skipped)
			inner := fileTree{"directory/inner.zip": plain.compressZip(), "__MACOSX/._a.json": "{"}
			for _, files := range []fileTree{
				plain, {s.name + ".gz": compressGzip(plain[s.name])}, {"outer.zip": inner.compressZip()},
			} {
				assertEqual(t, formatPlaylists(files.read(t, Options{})), s.expected)
			}
		})
	}
}

func TestExportifyGivesDetailsAndFeatures(t *testing.T) {
	corpus := fileTree{
		"a.csv": expandIDs(
			"Track URI,Track Name,Artist Name(s),Album Name,Album Artist Name(s),Album Release Date," +
				"Track Duration (ms),ISRC," +
				"Danceability,Energy,Key,Loudness,Speechiness,Acousticness,Instrumentalness,Liveness,Valence,Tempo\n" +
				"spotify:track:@a,A,X,Album,Y,1966-11,1000,us-abc-66-00001,0.2,0.3,5,-6,0.7,0.1,4e-1,0.5,0.8,90\n",
		),
	}.read(
		t,
		Options{},
	)
	assertEqual(t, corpus.Tracks, []scrape.Track{
		{
			ID: expandIDs(
				"@a",
			),
			Title:        "A",
			Artists:      []string{"X"},
			Album:        "Album",
			AlbumArtists: []string{"Y"},
			ReleaseDate:  "1966-11",
			DurationMS:   1000,
			ISRC:         "USABC6600001",
			Features:     &scrape.Features{.1, .2, .3, .4, .5, -6, .7, .8, 90},
		},
	})
}

func TestSavedPagesJoin(t *testing.T) {
	page := func(offset, next, id string) string {
		return expandIDs(
			`{"href": "https://api.spotify.com/v1/playlists/@p/tracks", "offset": ` + offset + `, "next": ` + next +
				`, "items": [{"track": {"id": "` + id + `", "name": "S"}}]}`,
		)
	}
	first, last := page("0", `"more"`, "@a"), page("1", "null", "@b")
	joined := fileTree{"1.json": last, "2.json": first, "3.json": first}.read(t, Options{})
	assertEqual(t, formatPlaylists(joined), []string{"@p  2: @a|S|, @b|S|"})
	assertEqual(t, joined.Notes, nil, cmpopts.EquateEmpty())
	assertEqual(
		t,
		fileTree{"1.json": first}.read(t, Options{}).Notes,
		[]string{expandIDs("playlist @p is partial: only some of its pages were saved")},
	)
}

func TestStoreAsInput(t *testing.T) {
	s := &store.Store{Folder: t.TempDir()}
	track := scrape.Track{ID: expandIDs("@a"), Title: "A", Artists: []string{"X"}, Album: "Album"}
	listing := scrape.Listing{
		ID: expandIDs(
			"@p",
		),
		Name:      "Mix",
		Tracks:    []scrape.Track{track},
		Followers: new(3),
		AddedAt:   []scrape.UnixTime{1e9},
	}
	assertEqual(t, s.SavePlaylist(&store.Playlist{Listing: listing, Fetched: time.Now()}), nil)
	unfinished := scrape.Listing{ID: expandIDs("@q"), Tracks: []scrape.Track{track}}
	assertEqual(t, s.SavePlaylist(&store.Playlist{Listing: unfinished, Next: "cursor", Fetched: time.Now()}), nil)
	track.Features = &scrape.Features{1, 1, 1, 1, 1, -5, 1, 1, 99}
	details := &store.Details{Key: track.ID}
	details.Record(&scrape.Lookup{Service: "reccobeats"}, scrape.Track{Features: &scrape.Features{}}, time.Now())
	details.Record(&scrape.Lookup{Service: "spotify"}, track, time.Now())
	if err := s.SaveDetails(details); err != nil {
		t.Fatal(err)
	}
	corpus, err := Read(t.Context(), []string{s.Folder}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, formatPlaylists(corpus), []string{"@p Mix 1: @a|A|X"})
	assertEqual(t, corpus.Tracks, []scrape.Track{track})
	assertEqual(t, corpus.Playlists[0].Followers, listing.Followers)
	assertEqual(t, corpus.Playlists[0].AddedAt, listing.AddedAt)
	assertEqual(t, corpus.Notes, nil, cmpopts.EquateEmpty())
}
