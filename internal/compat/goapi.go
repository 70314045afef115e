package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const apidiffVersion = "v0.0.0-20261121134650-e1094eeca1b5"

// checkGoAPI compares the module's root package, which is its only public one.
func checkGoAPI(release, now *tree) (found []breach, err error) {
	apidiff, err := installAPIDiff(now.home)
	if err != nil {
		return nil, err
	}
	args := []string{"-incompatible"}
	for _, t := range []*tree{release, now} {
		exported := filepath.Join(t.work, "api")
		if _, err := output(t.root, nil, apidiff, "-w", exported, "."); err != nil {
			return nil, err
		}
		args = append(args, exported)
	}
	report, err := output(now.root, nil, apidiff, args...)
	for _, line := range lines(string(report)) {
		place, what, _ := strings.Cut(strings.TrimPrefix(line, "- "), ": ")
		found = append(found, breach{place, what})
	}
	return found, err
}

// installAPIDiff keeps the tool out of go.mod, where its needs would become those of every game.
func installAPIDiff(home string) (string, error) {
	folder := filepath.Join(home, ".tools", "compat", "apidiff-"+apidiffVersion)
	tool := filepath.Join(folder, "apidiff")
	if path, err := exec.LookPath(tool); err == nil {
		return path, nil
	}
	install := exec.Command("go", "install", "golang.org/x/exp/cmd/apidiff@"+apidiffVersion)
	install.Env, install.Stderr = append(os.Environ(), "GOBIN="+folder), os.Stderr
	return tool, install.Run()
}
