// Package testenv tells tests how much they may do. go test ./... is quick; .ci/run adds the rest.
package testenv

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

// IsLong reports whether long tests are on: property runs at full length, browsers, other compilers and real data.
func IsLong() bool { return os.Getenv("STEELYARD_LONG") != "" }

// Long skips the test unless long tests are on, or it was asked for with -run or -bench.
func Long(t testing.TB) {
	t.Helper()
	if !IsLong() && !isSet("test.run") && !isSet("test.bench") {
		t.Skip("STEELYARD_LONG is not set")
	}
}

func isSet(name string) bool { return flag.Lookup(name).Value.String() != "" }

// Slow skips a test with -short, which is how the race detector runs them, ten times slower.
// It is for a test of a second or more whose goroutines a quicker test also starts.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is slow, and has nothing new for the race detector")
	}
}

// Count returns how many cases a property test should try.
func Count(quick, long int) int {
	if IsLong() {
		return long
	}
	return quick
}

// Data returns a path in the folder of other people's data that STEELYARD_DATA names, and skips the test without one.
func Data(t testing.TB, path ...string) string {
	t.Helper()
	root := os.Getenv("STEELYARD_DATA")
	if root == "" {
		t.Skip("STEELYARD_DATA is not set")
	}
	return filepath.Join(append([]string{root}, path...)...)
}
