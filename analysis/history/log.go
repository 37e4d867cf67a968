package history

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/playmine/playmine/internal/disk"
)

const (
	// maxRecentRuns is the number of newest runs that stay uncompressed and are always listed. As many older runs are
	// listed too: the last one of each month.
	maxRecentRuns = 60
	// maxRecentSongs lowers maxRecentRuns for a large corpus, so that the recent runs hold about this many songs.
	maxRecentSongs = 200_000
	// placementRetentionDays is the longest comparison period for which placements are kept by default.
	placementRetentionDays = 35
)

// Comparison relates the current run to the history of its series.
type Comparison struct {
	Start    *Start // nil unless this run starts the series.
	Current  *Run
	Baseline *Run // The run that changes are measured from, or nil if there is none.
	// HasPanel is set if the baseline's placements are known, so that risers and fallers refer to shared playlists.
	HasPanel         bool
	Changes          []Change
	PlacementChanges []PlacementChange // All since PlacementStartDate, by kind, the most followed playlist first.
	// PlacementStartDate is the date of the period's oldest run with stored placements, or "" if it has none.
	PlacementStartDate string
	// Runs holds, the oldest first, the recent runs, all since the baseline, and one of each earlier month.
	Runs []*Run

	CorruptFiles []error // The files that were skipped. They stay on disk.
	WriteError   error   // Why the run could not be stored, or nil.
}

// seriesLog gives access to the runs of one series.
type seriesLog struct {
	directory    string
	files        []*runFile // By number. Corrupt runs are removed when they are loaded.
	nextNumber   int
	matcher      *songMatcher
	corruptFiles []error
}

// Update adds snapshot to its series below root, unless it is partial or has the data of the last run. It compares
// snapshot with the newest run that is at least sinceDays old, or else with the oldest. If sinceDays is 0, it compares
// with the last run whose data differed. The caller must hold a lock for the series.
func Update(root string, series Series, snapshot *Snapshot, sinceDays int) (*Comparison, error) {
	date, err := time.Parse(time.DateOnly, snapshot.Date)
	if err != nil {
		return nil, err
	}
	directory, start, err := series.resolveDirectory(root)
	if err != nil {
		return nil, err
	}
	log, err := openLog(directory, snapshot)
	if err != nil {
		return nil, err
	}
	run, placements := snapshot.buildRun()
	run.Scope, run.RelativeInputs, run.ArtistID = series.Scope, series.RelativeInputs, series.ArtistID
	current := runWithPlacements{run, placements}
	comparison := &Comparison{Current: run}
	earlierFiles := log.files
	if log.isLatestRun(run) {
		earlierFiles = log.files[:len(log.files)-1]
	}
	if !snapshot.IsPartial {
		comparison.Start, comparison.WriteError = start, log.saveRun(current)
	}

	getCutoff := func(days int) string { return date.AddDate(0, 0, -days).Format(time.DateOnly) }
	period := earlierFiles[findBaseline(earlierFiles, getCutoff(sinceDays)):]
	if sinceDays > 0 && len(earlierFiles) < len(log.files) &&
		log.files[len(earlierFiles)].date <= getCutoff(sinceDays) {
		period = log.files[len(earlierFiles):] // The data has not changed during the period.
	}
	if err := log.compareRuns(comparison, period, current, snapshot.IsPartial); err != nil {
		return nil, err
	}
	comparison.Changes = removeListedGoneSongs(comparison.Changes, snapshot.Corpus)
	recentCount := min(max(maxRecentSongs/max(1, len(run.Songs)), 2), maxRecentRuns)
	comparison.Runs, err = log.loadRuns(selectListedRuns(log.files, period, recentCount))
	if err == nil && comparison.WriteError == nil {
		comparison.WriteError = log.compactFiles(recentCount, getCutoff(max(sinceDays, placementRetentionDays)))
	}
	comparison.CorruptFiles = log.corruptFiles
	return comparison, err
}

// openLog lists the runs in directory, and loads those that are not archived.
func openLog(directory string, snapshot *Snapshot) (*seriesLog, error) {
	files, err := listRunFiles(directory)
	if err != nil {
		return nil, err
	}
	log := &seriesLog{directory: directory, nextNumber: 1, matcher: newSongMatcher(snapshot)}
	for _, file := range files {
		log.nextNumber = file.number + 1
		if !file.isArchived() {
			if err := log.loadRun(file); err != nil {
				return nil, err
			}
		}
		if file.date != "" {
			log.files = append(log.files, file)
		}
	}
	return log, nil
}

// loadRun sets file.run and file.date, unless the file is corrupt.
func (l *seriesLog) loadRun(file *runFile) error {
	if file.run != nil {
		return nil
	}
	run, err := file.readRun()
	if err != nil {
		return l.skipIfCorrupt(err)
	}
	l.matcher.setIndexes(run)
	file.run, file.date = run, run.Date
	return nil
}

// loadRuns returns the runs of files, without the corrupt ones.
func (l *seriesLog) loadRuns(files []*runFile) (runs []*Run, err error) {
	for _, file := range files {
		if err := l.loadRun(file); err != nil {
			return nil, err
		}
		if file.run != nil {
			runs = append(runs, file.run)
		}
	}
	return runs, nil
}

// skipIfCorrupt records err and returns nil if it marks a corrupt file. It returns any other err.
func (l *seriesLog) skipIfCorrupt(err error) error {
	if !errors.Is(err, disk.ErrCorrupt) {
		return err
	}
	if !slices.ContainsFunc(l.corruptFiles, func(known error) bool { return known.Error() == err.Error() }) {
		l.corruptFiles = append(l.corruptFiles, err)
	}
	return nil
}

// isLatestRun reports whether the newest stored run has the data of run.
func (l *seriesLog) isLatestRun(run *Run) bool {
	if len(l.files) == 0 {
		return false
	}
	latest := l.files[len(l.files)-1].run
	return latest != nil && latest.hasSameSongs(run) &&
		(latest.PlacementDigest == 0 || latest.PlacementDigest == run.PlacementDigest)
}

// saveRun stores current, unless the newest stored run has its data and its placements.
func (l *seriesLog) saveRun(current runWithPlacements) error {
	run := current.run
	if l.isLatestRun(run) {
		latest := l.files[len(l.files)-1]
		if latest.run.PlacementDigest != 0 {
			return nil
		}
		// The stored run gains the placements. Its own songs stay, so that its stored values do not change.
		return l.attachPlacements(latest, current)
	}
	run.Number = l.nextNumber
	var content []byte
	var group errgroup.Group
	group.Go(func() (err error) {
		content, err = disk.EncodeJSON(runFormat, *run)
		return err
	})
	// The placements are written first, so a stored run never lacks them.
	group.Go(func() error { return writePlacements(getPlacementPath(l.directory, run.Number), current.placements) })
	if err := group.Wait(); err != nil {
		return err
	}
	file, err := writeRun(l.directory, run, content)
	if err == nil {
		l.files = append(l.files, file)
	}
	return err
}

// attachPlacements gives the placements of current to the run in file, which has the same songs but no placements.
func (l *seriesLog) attachPlacements(file *runFile, current runWithPlacements) error {
	run, storedSongs := *file.run, file.run.mapSongsByIndex()
	run.Songs = make([]Song, len(current.run.Songs))
	for i, song := range current.run.Songs {
		if storedSongs[song.Index] == nil {
			return nil // Two stored songs are now one, so the placements do not describe the stored run.
		}
		run.Songs[i] = *storedSongs[song.Index]
	}
	run.OtherSongs, run.PlacementDigest = current.run.OtherSongs, current.run.PlacementDigest
	run.RelativeInputs, run.ArtistID = current.run.RelativeInputs, current.run.ArtistID
	if err := writePlacements(getPlacementPath(l.directory, file.number), current.placements); err != nil {
		return err
	}
	file.run = &run
	return disk.WriteJSON(file.path, runFormat, run)
}

// findBaseline returns the index of the newest of files that is dated cutoff or earlier, or else 0.
func findBaseline(files []*runFile, cutoff string) int {
	for i, file := range slices.Backward(files) {
		if file.date <= cutoff {
			return i
		}
	}
	return 0
}

// compareRuns fills the changes of comparison. period holds the baseline and the later runs before current.
func (l *seriesLog) compareRuns(
	comparison *Comparison, period []*runFile, current runWithPlacements, isPartial bool,
) error {
	runs, err := l.loadRuns(period)
	if err != nil || len(runs) == 0 {
		return err
	}
	comparer := runComparer{before: runs[0], now: current.run, isPartial: isPartial}
	var runsWithPlacements []runWithPlacements
	for i, run := range runs {
		placements, err := readPlacements(getPlacementPath(l.directory, run.Number), run)
		if err := l.skipIfCorrupt(err); err != nil {
			return err
		}
		if placements == nil {
			continue
		}
		runsWithPlacements = append(runsWithPlacements, runWithPlacements{run, placements})
		if i == 0 {
			comparer.panel = buildPanel(runsWithPlacements[0], current)
		}
	}
	if len(runsWithPlacements) > 0 {
		comparison.PlacementStartDate = runsWithPlacements[0].run.Date
	}
	dated := *current.run
	if l.isLatestRun(current.run) {
		dated.Date = l.files[len(l.files)-1].date // The stored run was the first to see these changes.
	}
	runsWithPlacements = append(runsWithPlacements, runWithPlacements{&dated, current.placements})
	comparison.PlacementChanges = listPlacementChanges(runsWithPlacements)
	comparison.Baseline, comparison.HasPanel = runs[0], comparer.panel != nil
	comparison.Changes = comparer.listChanges()
	return nil
}

// selectListedRuns returns the newest recentCount of files, all from the start of period, and the last run of each of
// the recentCount months before those.
func selectListedRuns(files, period []*runFile, recentCount int) []*runFile {
	const monthLength = len("YYYY-MM")
	firstRecent := max(0, len(files)-recentCount)
	if len(period) > 0 {
		firstRecent = min(firstRecent, slices.Index(files, period[0]))
	}
	var monthly []*runFile
	for i, file := range files[:firstRecent] {
		if file.date[:monthLength] != files[i+1].date[:monthLength] {
			monthly = append(monthly, file)
		}
	}
	return slices.Concat(monthly[max(0, len(monthly)-recentCount):], files[firstRecent:])
}

// compactFiles archives all but the newest recentCount runs, and deletes the placements of the runs before the
// baseline for placementCutoff.
func (l *seriesLog) compactFiles(recentCount int, placementCutoff string) error {
	for _, file := range l.files[:max(0, len(l.files)-recentCount)] {
		if !file.isArchived() {
			if err := file.archiveRun(); err != nil {
				return err
			}
		}
	}
	// The last two runs keep their placements, for a comparison period of 0 days.
	expiredCount := max(0, min(findBaseline(l.files, placementCutoff), len(l.files)-2))
	for _, file := range l.files[:expiredCount] {
		if err := os.Remove(getPlacementPath(l.directory, file.number)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
