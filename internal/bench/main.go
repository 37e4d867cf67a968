// Bench times playmine beside the usual Python stack, as whole processes on the same input, and checks that their
// results agree. docs/performance.md gives the commands. The exit status is 1 if results differ.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

//go:embed peers/*.py
var peerScripts embed.FS

type options struct {
	Jobs     []string `arg:"" optional:"" enum:"${jobs}" help:"Any of ${jobs}. The default is all but full."`
	Python   string   `default:"python3" help:"The Python interpreter that has the peers' libraries."`
	Data     string   `env:"PLAYMINE_TEST_DATA" type:"path" placeholder:"DIR" help:"The directory of real data."`
	Inputs   string   `type:"path" placeholder:"DIR" help:"Keep the generated inputs here, and reuse them."`
	Runs     int      `default:"3" help:"Take the fastest of this many runs, or of those begun within 30 s."`
	Generate bool     `help:"Generate the inputs of the jobs, and time nothing."`
}

// benchmark holds the options and the temporary files of one invocation.
type benchmark struct {
	options       options
	tempDirectory string
}

// millionJob is the name of the job that times playmine alone on a million playlists.
const millionJob = "full"

func main() {
	var jobNames []string
	for _, job := range jobs {
		jobNames = append(jobNames, job.name)
	}
	var b benchmark
	command := kong.Parse(&b.options, kong.Name("bench"),
		kong.Vars{"jobs": strings.Join(jobNames, ", ") + ", " + millionJob},
		kong.Description("Time playmine beside the usual Python stack, and check that their results agree."))
	if len(b.options.Jobs) == 0 {
		b.options.Jobs = jobNames
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.runJobs(ctx)
	stop()
	command.FatalIfErrorf(err)
}

func (b *benchmark) runJobs(ctx context.Context) (err error) {
	b.tempDirectory, err = os.MkdirTemp("", "playmine-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.tempDirectory)) }()
	if err := b.installPrograms(ctx); err != nil {
		return err
	}
	if !slices.Equal(b.options.Jobs, []string{millionJob}) {
		fmt.Printf(rowFormat,
			"job", "playmine", "CPU", "memory", "baseline", "CPU", "memory", "ratio", "goal", "results")
	}
	var failures []error
	for _, job := range jobs {
		if slices.Contains(b.options.Jobs, job.name) && ctx.Err() == nil {
			if err := b.runJob(ctx, job); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", job.name, err))
			}
		}
	}
	if slices.Contains(b.options.Jobs, millionJob) {
		failures = append(failures, b.runMillionJob(ctx))
	}
	return errors.Join(failures...)
}

// installPrograms builds playmine and extracts the peer scripts into b.tempDirectory.
func (b *benchmark) installPrograms(ctx context.Context) (err error) {
	if b.options.Inputs == "" {
		b.options.Inputs = filepath.Join(b.tempDirectory, "inputs")
	}
	if strings.ContainsAny(b.options.Python, `/\`) {
		b.options.Python, err = filepath.Abs(b.options.Python)
	}
	if err != nil {
		return err
	}
	scripts, err := fs.Sub(peerScripts, "peers")
	if err != nil {
		return err
	}
	const mainPackage = "github.com/playmine/playmine/cmd/pipeline"
	build := exec.CommandContext(ctx, "go", "build", "-o", b.newPipelineCommand()[0], mainPackage)
	build.Stderr = os.Stderr
	return errors.Join(os.MkdirAll(b.options.Inputs, 0o777), os.CopyFS(b.tempDirectory, scripts), build.Run())
}

// newPipelineCommand returns a playmine command line. Windows needs the .exe suffix, and other systems ignore it.
func (b *benchmark) newPipelineCommand(args ...string) []string {
	return append([]string{filepath.Join(b.tempDirectory, "pipeline.exe")}, args...)
}

// newPeerCommand returns the command line of a script in peers.
func (b *benchmark) newPeerCommand(script string, args ...string) []string {
	return append([]string{b.options.Python, filepath.Join(b.tempDirectory, script)}, args...)
}

const rowFormat = "%-15s %9s %8s %8s %9s %8s %8s %7s %6s  %s\n"

// runJob measures both commands of a job, and prints its row.
func (b *benchmark) runJob(ctx context.Context, job job) error {
	if job.needsRealData && b.options.Data == "" {
		fmt.Printf("%-15s skipped: it needs --data\n", job.name)
		return nil
	}
	commands, err := job.prepare(b, ctx)
	if err != nil || b.options.Generate {
		return err
	}
	subject, err := b.measureFastest(ctx, commands.subject)
	if err != nil {
		return err
	}
	baseline, err := b.measureFastest(ctx, commands.baseline)
	if err != nil {
		return err
	}
	summary := ""
	if commands.compareResults != nil {
		summary, err = commands.compareResults(subject.directory, baseline.directory)
	}
	if err != nil {
		summary = "DIFFER"
	}
	ratio, goal := baseline.wallTime.Seconds()/subject.wallTime.Seconds(), fmt.Sprintf("≥%g×", job.minSpeedup)
	if job.maxSlowdown > 0 {
		ratio, goal = 1/ratio, fmt.Sprintf("≤%g×", job.maxSlowdown)
	}
	fmt.Printf(rowFormat, job.name,
		formatSeconds(subject.wallTime), formatSeconds(subject.cpuTime), formatMemory(subject.peakBytes),
		formatSeconds(baseline.wallTime), formatSeconds(baseline.cpuTime), formatMemory(baseline.peakBytes),
		fmt.Sprintf("%.1f×", ratio), goal, summary)
	return err
}
