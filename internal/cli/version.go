package cli

import (
	"cmp"
	"runtime/debug"
)

// releaseVersion is set by the linker when release archives are built.
var releaseVersion string

// version returns the release's version, or else the one that Go recorded for the module.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && releaseVersion == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	return cmp.Or(releaseVersion, "(devel)")
}
