package reports

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/parallel"
)

// output is a file to write.
type output struct {
	name  string
	write func(io.Writer) error
}

// directoryUpdate replaces the generated files of one directory in a transaction, and protects the user's files.
type directoryUpdate struct {
	directory string
	options   *Options
	batch     *disk.Batch

	previousChecksums map[string]string // By file name, as the previous run recorded them.
	checksums         map[string]string // Of the staged outputs.
	stagedNames       []string          // In commit order.
}

// beginUpdate starts the transaction. The caller closes the batch.
func beginUpdate(directory string, options *Options) (*directoryUpdate, error) {
	batch, err := disk.NewBatch(directory)
	if err != nil {
		return nil, err
	}
	return &directoryUpdate{directory: directory, options: options, batch: batch, checksums: map[string]string{}}, nil
}

// stageOutputs checks that no output would replace an input, and then writes the outputs in parallel.
func (u *directoryUpdate) stageOutputs(outputs []output) error {
	for _, file := range outputs {
		_, isGenerated := u.previousChecksums[file.name]
		if err := checkNotInput(filepath.Join(u.directory, file.name), isGenerated, u.options.Inputs); err != nil {
			return err
		}
	}
	checksums, errs := make([]string, len(outputs)), make([]error, len(outputs))
	parallel.For(len(outputs), func(i int) {
		errs[i] = u.batch.Write(outputs[i].name, func(w io.Writer) (err error) {
			checksums[i], err = computeChecksum(w, outputs[i].write)
			return err
		})
	})
	for i, file := range outputs {
		u.checksums[file.name] = checksums[i]
		u.stagedNames = append(u.stagedNames, file.name)
	}
	return cmp.Or(errs...)
}

// stageMetadata writes a file that has no recorded checksum, and that is replaced without a backup.
func (u *directoryUpdate) stageMetadata(name string, data []byte) error {
	u.stagedNames = append(u.stagedNames, name)
	return u.batch.Write(name, disk.FromBytes(data))
}

// commit backs up each file that has neither its previous nor its new checksum, replaces the staged files and removes
// the files in removedNames.
func (u *directoryUpdate) commit(removedNames []string) error {
	isEdited := make([]bool, len(u.stagedNames))
	parallel.For(len(isEdited), func(i int) {
		name := u.stagedNames[i]
		if newChecksum, hasChecksum := u.checksums[name]; hasChecksum {
			checksum, exists := readChecksum(filepath.Join(u.directory, name))
			isEdited[i] = exists && checksum != newChecksum && (checksum == "" || checksum != u.previousChecksums[name])
		}
	})
	for i, name := range u.stagedNames {
		if !isEdited[i] {
			continue
		}
		path := filepath.Join(u.directory, name)
		backupPath, err := disk.BackUp(path)
		if err != nil {
			return fmt.Errorf("back up the edited file %s: %w", path, err)
		}
		if u.options.OnBackup != nil {
			u.options.OnBackup(path, backupPath)
		}
	}
	return u.batch.Commit(u.stagedNames, removedNames)
}

// listOutdatedFiles returns the previous run's files that are not staged, not edited and not inputs.
func (u *directoryUpdate) listOutdatedFiles() []string {
	var outdated []string
	for _, name := range slices.Sorted(maps.Keys(u.previousChecksums)) {
		if slices.Contains(u.stagedNames, name) || name != filepath.Base(name) {
			continue
		}
		path := filepath.Join(u.directory, name)
		checksum, _ := readChecksum(path)
		if checksum != "" && checksum == u.previousChecksums[name] &&
			checkNotInput(path, true, u.options.Inputs) == nil {
			outdated = append(outdated, name)
		}
	}
	return outdated
}

// readChecksum returns the CRC-32 of the file at path, or "" if it cannot be read. exists is false unless path is a
// regular file.
func readChecksum(path string) (checksum string, exists bool) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := os.Open(path)
	if err != nil {
		return "", true
	}
	defer func() { _ = file.Close() }()
	checksum, err = computeChecksum(io.Discard, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
	if err != nil {
		return "", true
	}
	return checksum, true
}

// computeChecksum calls write on w, and returns the CRC-32 of the written bytes in hexadecimal.
func computeChecksum(w io.Writer, write func(io.Writer) error) (string, error) {
	hash := crc32.NewIEEE()
	err := write(io.MultiWriter(w, hash))
	return fmt.Sprintf("%08x", hash.Sum32()), err
}

// computeDataChecksum is computeChecksum for data in memory.
func computeDataChecksum(data []byte) string {
	checksum, _ := computeChecksum(io.Discard, disk.FromBytes(data)) // Neither writer can fail.
	return checksum
}
