//go:build !linux

package main

import "os"

// Memory is measured on Linux only.

func resetPeakMemory() {}

func getPeakMemory(*os.ProcessState) int64 { return 0 }
