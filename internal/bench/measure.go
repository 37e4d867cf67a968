package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// stdoutFile is the file in a process's working directory that receives its standard output.
	stdoutFile = "stdout"
	// repeatDeadline is the time after which measureFastest starts no further run.
	repeatDeadline = 30 * time.Second
)

// measurement describes one finished process.
type measurement struct {
	directory         string // Its working directory.
	wallTime, cpuTime time.Duration
	peakBytes         int64 // The peak resident set size of its largest process, or 0 if unknown.
}

func formatSeconds(duration time.Duration) string { return fmt.Sprintf("%.2f s", duration.Seconds()) }

func formatMemory(byteCount int64) string {
	if byteCount == 0 {
		return "?"
	}
	return fmt.Sprintf("%d MB", byteCount/1e6)
}

// measureFastest runs command up to b.options.Runs times, and returns the run with the lowest wall time.
func (b *benchmark) measureFastest(ctx context.Context, command []string) (measurement, error) {
	start := time.Now()
	fastest, err := b.measureInNewDirectory(ctx, command)
	for runCount := 1; err == nil && runCount < b.options.Runs && time.Since(start) < repeatDeadline; runCount++ {
		var next measurement
		next, err = b.measureInNewDirectory(ctx, command)
		if next.wallTime < fastest.wallTime {
			fastest = next
		}
	}
	return fastest, err
}

// measureInNewDirectory runs command in an empty directory, which has no cache and no settings.
func (b *benchmark) measureInNewDirectory(ctx context.Context, command []string) (measurement, error) {
	directory, err := os.MkdirTemp(b.tempDirectory, "run")
	if err != nil {
		return measurement{}, err
	}
	return measureCommand(ctx, directory, command)
}

// measureCommand runs command in directory, without any PLAYMINE_ variable.
func measureCommand(ctx context.Context, directory string, command []string) (measurement, error) {
	stdout, err := os.Create(filepath.Join(directory, stdoutFile))
	if err != nil {
		return measurement{}, err
	}
	var stderr bytes.Buffer
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Dir, process.Stdout, process.Stderr = directory, stdout, &stderr
	process.Env = slices.DeleteFunc(process.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "PLAYMINE_")
	})

	resetPeakMemory()
	start := time.Now()
	err = process.Run()
	wallTime, closeErr := time.Since(start), stdout.Close()
	if err != nil {
		return measurement{}, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &stderr)
	}
	state := process.ProcessState
	return measurement{directory, wallTime, state.UserTime() + state.SystemTime(), getPeakMemory(state)}, closeErr
}
