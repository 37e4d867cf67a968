package main

import "io"

type initCommand struct {
	Directory string `arg:"" optional:"" default:"." help:"The job's working directory (default: the current one)."`
}

func (initCommand) Help() string {
	return `It writes playmine.toml, crontab, playmine.service and playmine.timer, with the paths of this program and
of the directory. The settings that you give go into playmine.toml. It overwrites and installs nothing.

Examples:

	pipeline init ~/playmine --artist "Daft Punk" --source deezer`
}

func (c initCommand) Run(a *app) error {
	if a.settings.Quiet {
		return a.job.Init(c.Directory, io.Discard)
	}
	return a.job.Init(c.Directory, a.stdout)
}
