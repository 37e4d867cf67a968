// Pipeline shows how listeners use an artist's songs. See pipeline --help.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/internal/errkind"
)

// The exit statuses.
const (
	exitSuccess      = 0
	exitFailure      = 1
	exitInvalidInput = 2
	exitTemporary    = 75 // EX_TEMPFAIL in sysexits.h.
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C terminates the process immediately.
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run executes the command line args and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	console := &console{stderr: stderr}
	err := dispatchCommand(ctx, args, &app{console: console, stdin: stdin, stdout: stdout})
	switch {
	case err == nil:
		return exitSuccess
	case ctx.Err() != nil:
		console.printf("pipeline: interrupted")
		return exitFailure
	}
	console.printf("pipeline: %v", dataset.AddInputHint(err))
	return getExitStatus(err)
}

// getExitStatus returns the exit status for a non-nil err. A temporary error never hides a permanent one.
func getExitStatus(err error) int {
	switch {
	case errkind.IsTemporary(err):
		return exitTemporary
	case errors.Is(err, errkind.ErrInput):
		return exitInvalidInput
	}
	return exitFailure
}
