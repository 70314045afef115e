// Compat holds this checkout to the promises of every release in releases.txt. Run it from the repository's root:
//
//	go run ./internal/compat            # every guard
//	go run ./internal/compat results    # only those named
//
// Each release is taken from git and built. A guard asks the release and the
// checkout the same questions, and reports what the checkout no longer answers alike.
// docs/releasing.md says what each one covers.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	//go:embed releases.txt
	releaseList string
	//go:embed exceptions.txt
	exceptionList string
)

// A breach is one way in which the checkout breaks a promise.
type breach struct{ place, what string }

// A guard compares one kind of promise.
type guard struct {
	name  string
	check func(release, now *tree) ([]breach, error)
}

var guards = []guard{
	{"go", checkGoAPI},
	{"http", bySurface(httpSurface)},
	{"commands", bySurface(commandSurface)},
	{"json", checkFields},
	{"js", bySurface(javaScriptSurface)},
	{"names", bySurface(builtinSurface)},
	{"results", checkResults},
	{"saves", checkSaves},
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("compat: ", err)
	}
}

func run(names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	exceptions, err := parseExceptions(exceptionList)
	if err != nil {
		return err
	}
	now, err := checkout(".")
	if err != nil {
		return err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	broken := 0
	for _, revision := range lines(releaseList) {
		release, err := now.release(revision, filepath.Join(cache, "steelyard-releases"))
		if err != nil {
			return err
		}
		for _, g := range chosen {
			found, err := g.check(release, now)
			if err != nil {
				return fmt.Errorf("%s: %w", g.name, err)
			}
			left := exceptions.excuse(g.name, found)
			for _, b := range left {
				fmt.Printf("%s: %s -> %s\n", g.name, b.place, b.what)
			}
			fmt.Printf("%-8s against %.12s: %d broken, %d excepted\n", g.name, revision, len(left), len(found)-len(left))
			broken += len(left)
		}
	}
	if broken > 0 {
		return fmt.Errorf("%d promises are broken; if a release's result was wrong, list it in internal/compat/exceptions.txt", broken)
	}
	return exceptions.checkUsed(chosen)
}

func choose(names []string) ([]guard, error) {
	if len(names) == 0 {
		return guards, nil
	}
	var chosen []guard
	for _, name := range names {
		at := slices.IndexFunc(guards, func(g guard) bool { return g.name == name })
		if at < 0 {
			return nil, fmt.Errorf("no guard %q; docs/releasing.md lists them", name)
		}
		chosen = append(chosen, guards[at])
	}
	return chosen, nil
}

// lines returns the lines of a list, without blanks and comments.
func lines(text string) (found []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			found = append(found, line)
		}
	}
	return found
}
