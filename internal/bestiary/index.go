package bestiary

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A fileSet is one kind of world file, and the file that lists those that load.
type fileSet struct{ extension, index string }

var (
	mobFiles    = fileSet{".mob", "index"}
	zoneFiles   = fileSet{".zon", "index"}
	objectFiles = fileSet{".obj", "index"}
	shopFiles   = fileSet{".shp", "index"}
	areaFiles   = fileSet{".are", "area.lst"}
)

func entries(folder string) (names []string) {
	found, _ := os.ReadDir(folder) // a folder that cannot be listed holds nothing for us
	for _, entry := range found {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// in returns the set's file names in a folder, with 9.mob before 10.mob.
func (set fileSet) in(folder string) []string {
	names := slices.DeleteFunc(entries(folder), func(name string) bool { return !strings.EqualFold(filepath.Ext(name), set.extension) })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(numberInName(a), numberInName(b)) })
	return names
}

// numberInName returns 30 for 30.mob, and -1 for a name that is no number.
func numberInName(name string) int {
	if number, ok := integer(strings.TrimSuffix(name, filepath.Ext(name))); ok {
		return int(number)
	}
	return -1
}

// list reads the files that the folder's index names, or without an index all of the set.
func (w *world) list(folder string, set fileSet) []*File {
	if !slices.Contains(entries(folder), set.index) {
		return w.readNamed(folder, set.in(folder))
	}
	index, err := readBytes(filepath.Join(folder, set.index))
	if err != nil {
		w.report(fatal(Missing, index.source.All(), "%v", err))
		return nil
	}
	var files []*File
	listed := map[string]bool{}
	s := newScanner(index.source)
	for entry := s.token(); !strings.HasPrefix(entry.Text(), "$") && !w.tooLarge(); entry = s.token() {
		name := filepath.Clean(entry.Text())
		if entry.Text() == "" {
			w.report(fatal(CutOff, s.end(), "this list ends without its closing $"))
			break
		}
		switch {
		case listed[name]:
			w.report(problem(Duplicate, entry, "%s is listed twice", name))
		case !filepath.IsLocal(name):
			w.report(problem(Missing, entry, "%s is outside this folder, so it is not read", name))
		default:
			if file, err := readBytes(filepath.Join(folder, name)); err != nil {
				w.report(fatal(Missing, entry, "%v", err))
			} else {
				files = append(files, file)
			}
		}
		listed[name] = true
	}
	for _, name := range set.in(folder) {
		if !listed[name] {
			file, _ := readBytes(filepath.Join(folder, name)) // only to show its first line
			w.report(problem(Unindexed, file.source.Line(1), "%s does not list %s, so the server does not load it", set.index, name))
		}
	}
	return files
}

func (w *world) readNamed(folder string, names []string) (files []*File) {
	for _, name := range names {
		if file, err := readBytes(filepath.Join(folder, name)); err != nil {
			w.report(problem(Missing, file.source.All(), "%v", err))
		} else {
			files = append(files, file)
		}
	}
	return files
}

// companions returns scanners of the files that go with a folder of mobs, and reports those that are empty.
func (w *world) companions(mobFolder, stem string, set fileSet) (scanners []*scanner) {
	for _, file := range w.companionFiles(mobFolder, stem, set) {
		if len(file.Data) == 0 {
			w.report(fatal(CutOff, file.source.All(), "this file is empty, without even its closing $"))
		}
		scanners = append(scanners, newScanner(file.source))
	}
	return scanners
}

// companionFiles reads the zone, object or shop files that go with a folder of mobs: those in the
// folder next to it, or else those beside the mobs, with the same stem if one is given.
func (w *world) companionFiles(mobFolder, stem string, set fileSet) []*File {
	if absolute, _ := filepath.Abs(mobFolder); filepath.Base(absolute) == "mob" {
		if folder := filepath.Join(mobFolder, "..", set.extension[1:]); isFolder(folder) {
			return w.list(folder, set)
		}
	}
	return w.readNamed(mobFolder, slices.DeleteFunc(set.in(mobFolder), func(name string) bool {
		return stem != "" && !strings.EqualFold(name, stem+set.extension)
	}))
}
