package main

import (
	"os"
	"runtime/debug"
	"syscall"
)

// resetPeakMemory resets this process's peak resident set size, which a child inherits: see proc_pid_clear_refs(5).
func resetPeakMemory() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // On failure a small peak is overestimated.
}

func getPeakMemory(state *os.ProcessState) int64 {
	kilobytes := state.SysUsage().(*syscall.Rusage).Maxrss
	return int64(kilobytes) * 1024 //nolint:unconvert // Maxrss is an int32 on 32-bit platforms.
}
