package lyrics

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/errkind"
)

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(
			os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(content), 0o644),
		); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestReadFile(t *testing.T) {
	zoe := Song{Artist: "Zoë", Title: "Rain", Genre: "pop", Lyrics: "one, two\nthree"}
	for _, c := range []struct {
		name, content string
		options       Options
		expected      Song
	}{
		{
			name: "clean.csv", content: "artist,title,genre,lyrics\nZoë,Rain,pop,\"one, two\nthree\"\n",
			expected: zoe,
		},
		{
			name: "excel.csv",
			content: "\ufeffLyrics\r\n\r\nText;Genre;Track Name;Artist Name\r\n" +
				"\"one, two\r\nthree\";pop;Rain;Zoë\r\n;;;\r\n",
			expected: zoe,
		},
		{
			name: "tabs.txt", content: "artist\ttitle\tgenre\tlyrics\nZoë\tRain\tpop\t\"one, two\nthree\"\n",
			expected: zoe,
		},
		{
			name: "legacy.csv", content: "artist,title,genre,lyrics\nZo\xeb,Rain,pop,\"one, two\nthree\"\n",
			options:  Options{Encoding: "windows-1252"},
			expected: zoe,
		},
		{
			name: "chosen.csv", content: "artist,title,Stil,genre,Worte\nZoë,Rain,pop,x,\"one, two\nthree\"\n",
			options:  Options{Columns: map[string]string{"genre": "stil", "Lyrics": "Worte"}},
			expected: zoe,
		},
		{
			name: "song.csv", content: "artist,song\nZoë,la la\n",
			options:  Options{Columns: map[string]string{"lyrics": "song"}},
			expected: Song{Artist: "Zoë", Lyrics: "la la"},
		},
		{
			name: "from-r.csv", content: "artist,title,genre,lyrics\nNone,NA,NA,NA\n",
			expected: Song{Artist: "None", Title: "NA"},
		},
		{name: "lone.csv", content: "lyrics\nla la\n", expected: Song{Lyrics: "la la"}},
		{
			name: "names.txt", content: "artist,title\nZoë,Rain\n", options: Options{NamesOnly: true},
			expected: Song{Artist: "Zoë", Title: "Rain"},
		},
		{
			name: "07 - Jay-Z - Rain - Live.txt", content: "Lyrics\r\n\"la, la",
			expected: Song{Artist: "Jay-Z", Title: "Rain - Live", Lyrics: "Lyrics\n\"la, la"},
		},
		{
			name: "x.lrc", content: "[AR: Zoë]\n[ti:Rain [Edit]]\n",
			expected: Song{Artist: "Zoë", Title: "Rain [Edit]", Lyrics: "[AR: Zoë]\n[ti:Rain [Edit]]\n"},
		},
		{name: "utf16.txt", content: "\xff\xfeh\x00i\x00", expected: Song{Title: "utf16", Lyrics: "hi"}},
		{name: "empty.txt", expected: Song{Title: "empty"}},
	} {
		got, err := Read(filepath.Join(writeFiles(t, map[string]string{c.name: c.content}), c.name), c.options)
		if diff := cmp.Diff([]Song{c.expected}, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-expected +got):\n%s", c.name, err, diff)
		}
	}
}

func TestReadRejectsInvalidInput(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"words.csv":        "artist,title,words\na,b,c\n",
		"twice.csv":        "title,lyrics,Lyrics\na,b,c\n",
		"open.csv":         "title,lyrics\na,\"b\nc,d\n",
		"huge.txt":         strings.Repeat("la la\n", maxSongBytes/5),
		"legacy/pop/a.txt": "ok\ncaf\xe9",
		"tables/a.csv":     "",
	})
	for name, expected := range map[string]string{
		"words.csv": "name one column lyrics",
		"twice.csv": `two columns are named "lyrics"`, "open.csv": "line 2: a quotation mark",
		"huge.txt": "limit of 1 MiB",
		"legacy":   "a.txt: line 2", "tables": "holds no .txt or .lrc", "absent.txt": "cannot read",
	} {
		if _, err := Read(
			filepath.Join(root, name),
			Options{},
		); !errors.Is(err, errkind.ErrInput) ||
			!strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected an input error with %q", name, err, expected)
		}
	}
}

func TestColumnOverrideMustExist(t *testing.T) {
	_, err := ReadStream(
		strings.NewReader("act,title,lyrics\na,b,c\n"),
		"songs",
		Options{Columns: map[string]string{"artist": "akt"}},
	)
	if !errors.Is(err, errkind.ErrInput) || !strings.Contains(err.Error(), `no column of artists is named "akt"`) {
		t.Errorf("got %v", err)
	}
}

func TestReadDirectory(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"pop/A - One.TXT":            "1",
		"pop/Two.lrc":                "2",
		"pop/Two.txt":                "a copy",
		"rock/B/Album/03. Three.txt": "3",
		"loose.txt":                  "4",
		"rock/B/b – Five.txt":        "5",
		"rock/B/Six - Live.txt":      "6",
		"C/Album/C - Seven.lrc":      "7",
		"pop/._A - One.TXT":          "\x00",
		"pop/cover.jpg":              "\xff",
		"__MACOSX/pop/a.txt":         "\x00",
	})
	_ = os.Symlink(root, filepath.Join(root, "pop", "loop")) // Windows may refuse, and then has no loop.
	got, err := Read(root, Options{})
	expected := []Song{
		{Artist: "C", Title: "Seven", Genre: "C", Lyrics: "7"},
		{Title: "loose", Lyrics: "4"},
		{Artist: "A", Title: "One", Genre: "pop", Lyrics: "1"},
		{Title: "Two", Genre: "pop", Lyrics: "2"},
		{Artist: "B", Title: "Three", Genre: "rock", Lyrics: "3"},
		{Artist: "B", Title: "Six - Live", Genre: "rock", Lyrics: "6"},
		{Artist: "b", Title: "Five", Genre: "rock", Lyrics: "5"},
	}
	if diff := cmp.Diff(expected, got); err != nil || diff != "" {
		t.Errorf("%v (-expected +got):\n%s", err, diff)
	}
}

func FuzzReadStream(f *testing.F) {
	f.Add("artist;lyrics\na;\"b\nc\"\n")
	f.Add("[ar:A]\r\n[ti:]\n[00:01.00]la")
	f.Fuzz(func(t *testing.T, content string) {
		songs, err := ReadStream(strings.NewReader(content), "input", Options{})
		if err != nil && !errors.Is(err, errkind.ErrInput) {
			t.Fatalf("not an input error: %v", err)
		}
		for _, song := range songs {
			if strings.ToValidUTF8(song.Lyrics, "") != song.Lyrics {
				t.Fatalf("lyrics %q are not text", song.Lyrics)
			}
		}
	})
}
