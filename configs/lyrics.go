package configs

// Lyrics names the lyrics and the genre model.
type Lyrics struct {
	LyricsPath string `name:"lyrics" placeholder:"PATH" help:"Lyrics: a table, a text or LRC file, a directory of them, or the store that genre fetch fills."`
	Model      string `placeholder:"FILE" help:"The genre model."`

	LRCLIBURL string `name:"lrclib-url" hidden:"" default:"https://lrclib.net/api/"`
}
