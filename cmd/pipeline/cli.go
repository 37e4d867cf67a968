package main

import (
	"context"
	"io"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/playmine/playmine/cmd/pipeline/internal/workflow"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/internal/buildinfo"
	"github.com/playmine/playmine/reports"
)

// cli is the grammar of the command line. A command is a struct with the
// method Run(context.Context, *app) error, and Help() string for its examples.
// Its "uses" tag lists the settings that its help shows: a Group, a flag, or
// a -flag to leave out of its group.
type cli struct {
	configs.Settings

	runCommands
	queryCommands
	inspectCommands
	continueCommands
	genreCommands
	scrapeCommands
	Export  exportCommand  `cmd:"" uses:"Playlists,-guest,-min-songs,-min-playlists,-seed" help:"Write the playlists as one table."`
	Login   loginCommand   `cmd:"" uses:"-seed" help:"Log in to Spotify."`
	Doctor  doctorCommand  `cmd:"" uses:"source,feature-source,-seed" help:"Test each service."`
	Init    initCommand    `cmd:"" uses:"artist,all,source,input,-seed" help:"Write the files for a nightly job."`
	Status  statusCommand  `cmd:"" uses:"out,-seed" help:"Show the stores, quotas, login and last runs."`
	Version versionCommand `cmd:"" help:"Print the version (also --version)."`
}

// app holds the settings, the job and the standard streams of one command.
type app struct {
	job      *workflow.Job
	settings *configs.Settings
	console  *console
	stdin    io.Reader
	stdout   io.Writer
}

// dispatchCommand parses args and runs the selected command.
func dispatchCommand(ctx context.Context, args []string, a *app) error {
	var grammar cli
	printedHelp := false
	parser, err := kong.New(&grammar,
		kong.Name("pipeline"),
		kong.Description(overview),
		kong.Writers(a.stdout, a.console.stderr),
		kong.Help(printHelp),
		kong.Exit(func(int) { printedHelp = true }),
		kong.BindFor(ctx),
	)
	if err != nil {
		return err
	}
	if len(args) > 0 && args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	if slices.Contains(args, "--version") {
		args = []string{"version"}
	}
	command, err := grammar.Parse(parser, args)
	if printedHelp {
		return nil
	}
	if err != nil {
		return err
	}
	a.console.quiet, a.console.verbose = grammar.Quiet, grammar.Verbose
	if grammar.All || command.Command() == "export" {
		pacingContext, stopPacing := context.WithCancel(ctx)
		defer stopPacing()
		go paceGarbageCollector(pacingContext)
	}
	a.settings = &grammar.Settings
	a.job = &workflow.Job{Settings: a.settings, Logger: a.console, Version: buildinfo.GetVersion()}
	return command.Run(a)
}

// printTable prints a query's answer as aligned text or, with --csv, as plain CSV.
func (a *app) printTable(table *reports.Table) error {
	if !a.settings.CSV {
		return reports.WriteText(a.stdout, table)
	}
	if isTerminal(a.stdout) {
		table = sanitizeTable(*table)
	}
	return reports.WriteCSV(a.stdout, table, reports.Plain)
}
