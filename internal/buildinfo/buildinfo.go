// Package buildinfo identifies this build of playmine.
package buildinfo

import (
	"cmp"
	"runtime/debug"
	"strings"
	"sync"
)

// GetVersion returns the main module's version, or "dev" if the build has none.
var GetVersion = sync.OnceValue(func() string {
	version := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		version = strings.TrimPrefix(info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "dev")
})
