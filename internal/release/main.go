// Release builds the archives that users download, and their checksums. Run it from the repository's root:
//
//	go run ./internal/release
//
// docs/releasing.md has the rest of the procedure.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	module      = "github.com/steelyard/steelyard"
	mainPackage = "./cmd/steelyard"
	javaScript  = "js/wasm"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64", javaScript}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the `folder` to write to")
	only := flag.String("platforms", strings.Join(platforms, ","), "what to build, as `os/arch,…`")
	flag.Parse()
	if err := release(*out, strings.Split(*only, ",")); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(out string, platforms []string) error {
	version, when, err := describe()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		folder := strings.Join([]string{"steelyard", strings.TrimPrefix(version, "v"), system, arch}, "_")
		name, pack, gather := folder+".tar.gz", packTar, programFiles
		if system == "windows" {
			name, pack = folder+".zip", packZip
		} else if platform == javaScript {
			name, folder, gather = folder+".tgz", "package", packageFiles // as npm expects
		}
		files, err := gather([]string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0"}, version)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		var archive bytes.Buffer
		if err := pack(&archive, folder, files, when); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), archive.Bytes(), 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		log.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// describe returns the version of the checkout, and the time of its commit, which makes archives repeatable.
func describe() (version string, when time.Time, err error) {
	if version, err = output(nil, "git", "describe", "--tags", "--match", "v[0-9]*", "--always", "--dirty"); err != nil {
		return "", when, err
	}
	if !strings.HasPrefix(version, "v") {
		version = "v0.0.0-g" + version
	}
	stamp, err := output(nil, "git", "log", "-1", "--format=%ct")
	if err != nil {
		return "", when, err
	}
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	return version, time.Unix(seconds, 0).UTC(), err
}

// programFiles builds the program for one platform, and returns it with the files that go beside it.
func programFiles(env []string, version string) ([]file, error) {
	scratch, err := os.MkdirTemp("", "steelyard-release")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	linking := "-s -w -X " + module + "/internal/cli.releaseVersion=" + version
	if _, err := output(env, "go", "build", "-trimpath", "-ldflags", linking, "-o", scratch, mainPackage); err != nil {
		return nil, err
	}
	program, programErr := read(os.DirFS(scratch), 0o755, "steelyard*")
	manual, manualErr := read(os.DirFS("."), 0o644, "LICENSE", "README.md", "docs/*.md")
	examples, examplesErr := exampleFiles()
	notices, err := notices(env, mainPackage)
	return slices.Concat(program, manual, examples, []file{notices}), errors.Join(programErr, manualErr, examplesErr, err)
}

// exampleFiles returns what the manual's commands use. Asking git leaves out whatever running the examples has left behind.
func exampleFiles() ([]file, error) {
	names, err := output(nil, "git", "-c", "core.quotePath=false", "ls-files", "examples")
	if err != nil {
		return nil, err
	}
	return read(os.DirFS("."), 0o644, strings.Split(names, "\n")...)
}

// packageFiles builds the JavaScript package.
func packageFiles(env []string, version string) ([]file, error) {
	for _, args := range [][]string{{"ci"}, {"run", "build"}} {
		if _, err := output(nil, "npm", append(args, "--prefix", "js")...); err != nil {
			return nil, err
		}
	}
	files, err := read(os.DirFS("js"), 0o644, "package.json", "dist/*")
	if err != nil {
		return nil, err
	}
	files[0].data = bytes.Replace(files[0].data, []byte(`"0.0.0"`), strconv.AppendQuote(nil, strings.TrimPrefix(version, "v")), 1)
	licence, licenceErr := read(os.DirFS("."), 0o644, "LICENSE")
	notices, err := notices(env, "./js/wasm")
	return slices.Concat(files, licence, []file{notices}), errors.Join(licenceErr, err)
}

// read returns the files that match patterns.
func read(folder fs.FS, mode fs.FileMode, patterns ...string) (files []file, err error) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(folder, pattern) // the patterns are well formed
		if len(names) == 0 {
			return nil, fmt.Errorf("there is no %s", pattern)
		}
		for _, name := range names {
			data, err := fs.ReadFile(folder, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, mode, data})
		}
	}
	return files, nil
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|unlicense|copying|notice)(-\w+)?(\.(txt|md))?$`)

// notices returns the licences of Go and of every module that is linked in.
func notices(env []string, program string) (file, error) {
	goroot, err := output(nil, "go", "env", "GOROOT")
	if err != nil {
		return file{}, err
	}
	linked, err := output(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", program)
	if err != nil {
		return file{}, err
	}
	var text bytes.Buffer
	text.WriteString("Steelyard includes this software, under these licences.\n")
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq("Go "+goroot+"\n"+linked, "\n"))) {
		name, folder, _ := strings.Cut(line, " ")
		entries, err := os.ReadDir(folder)
		if err != nil {
			return file{}, err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !licenceName.MatchString(e.Name()) })
		if len(entries) == 0 {
			return file{}, fmt.Errorf("found no licence for %s in %s", name, folder)
		}
		for _, entry := range entries {
			licence, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return file{}, err
			}
			fmt.Fprintf(&text, "\n== %s\n\n%s", name, licence)
		}
	}
	return file{"NOTICES.txt", 0o644, text.Bytes()}, nil
}

func output(env []string, command string, args ...string) (string, error) {
	cmd := exec.Command(command, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", command, args[0], err)
	}
	return strings.TrimSpace(string(text)), nil
}
