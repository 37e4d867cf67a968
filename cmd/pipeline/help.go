package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

const overview = `playmine shows how listeners use an artist's songs.

Examples:

	pipeline --artist "Kanye West"                   an invented demo, or Spotify once you log in
	pipeline --artist "Daft Punk" --source deezer    real playlists, with no account
	pipeline --artist Drake --input exports.zip      playlists that you already have
	pipeline similar Runaway --artist "Kanye West"   the songs listed with one song

A setting comes from its flag, else from PLAYMINE_<FLAG>, else from the --config file.

Exit status: 0 done, 1 failed, 2 wrong flags, settings or input, 75 try again later.`

// printHelp shows only the settings that the command uses; the overview shows those of run.
func printHelp(options kong.HelpOptions, command *kong.Context) error {
	selected := command.Selected()
	if selected == nil {
		selected = command.Model.DefaultCmd
	}
	usedSettings := strings.Split(selected.Tag.Get("uses")+",General", ",")
	for _, flag := range command.Model.Flags {
		if flag.Group != nil && !slices.Contains(usedSettings, flag.Name) {
			flag.Hidden = flag.Hidden || !slices.Contains(usedSettings, flag.Group.Key) ||
				slices.Contains(usedSettings, "-"+flag.Name)
		}
	}
	options.Compact, options.FlagsLast = true, true
	return kong.DefaultHelpPrinter(options, command)
}
