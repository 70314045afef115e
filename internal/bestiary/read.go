package bestiary

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/textfile"
)

// Read reads a mob file, a ROM area, a list of either, a folder that holds them at
// one of the usual depths, or a spreadsheet. It fails only if no record can be read.
func Read(path string, opts Options) (*Bestiary, error) {
	codec, err := textfile.Encoding(opts.Encoding)
	if err != nil {
		return nil, err
	}
	b := &Bestiary{encoding: opts.Encoding}
	w := newWorld(b, codec, opts.Rules)
	if isFolder(path) {
		err = w.readFolder(path)
	} else {
		err = w.readFile(path, opts)
	}
	if err != nil {
		return nil, err
	}
	if b.tooLarge() {
		return nil, fmt.Errorf("%s is past the limit of %d creatures and problems", path, MaxRecords)
	}
	if len(b.Records) == 0 {
		var causes diag.List
		slices.SortStableFunc(b.Problems, func(a, b Problem) int { return b.Weight() - a.Weight() })
		const mostCauses = 5
		told := map[string]bool{}
		for _, p := range b.Problems {
			if len(told) < mostCauses && !told[p.Cause] && (len(told) == 0 || b.Problems[0].Kind != Layout) {
				told[p.Cause] = true
				causes.Add(p.Err())
			}
		}
		if causes == nil {
			return nil, fmt.Errorf("%s holds no creatures", path)
		}
		if b.Format.IsWorld() {
			causes[0].Message = "no mob was read: " + causes[0].Message
		}
		return nil, causes.Err()
	}
	b.reportDuplicates()
	return b, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readBytes(path string) (*File, error) {
	data, err := textfile.Read(path)
	return &File{Path: path, Data: data, source: diag.NewSource(path, string(data))}, err
}

func (w *world) readFolder(path string) error {
	for _, inner := range []string{".", "mob", "world/mob", "lib/world/mob", "area", "lib"} {
		folder := filepath.Join(path, inner)
		if len(mobFiles.in(folder)) > 0 {
			return w.readMobFiles(w.list(folder, mobFiles), folder, "")
		}
		if len(areaFiles.in(folder)) > 0 {
			return w.readAreas(w.list(folder, areaFiles))
		}
	}
	return fmt.Errorf("%s has no .mob or .are files, nor a mob, world/mob or area folder of them; for a spreadsheet, name the file", path)
}

func (w *world) readFile(path string, opts Options) error {
	file, err := readBytes(path)
	if err != nil {
		return err
	}
	folder, name := filepath.Dir(path), filepath.Base(path)
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case extension == ".lst":
		return w.readAreas(w.list(folder, fileSet{areaFiles.extension, name}))
	case name == "index" || name == "index.mini":
		return w.readMobFiles(w.list(folder, fileSet{mobFiles.extension, name}), folder, "")
	case extension == ".zon" || extension == ".obj" || extension == ".wld":
		return fmt.Errorf("%s holds no mobs; name a .mob file or the world's folder", path)
	case extension == ".ods" || extension == ".numbers" || bytes.HasPrefix(file.Data, []byte("\xD0\xCF\x11\xE0")):
		return fmt.Errorf("%s is a kind of workbook that cannot be read; save it as .xlsx without a password, or as CSV", path)
	}
	switch w.Format, w.only = formatOf(file), file; w.Format {
	case Circle:
		err = w.readMobFiles([]*File{file}, folder, strings.TrimSuffix(name, filepath.Ext(name)))
	case ROM:
		err = w.readAreas(w.withNeighbours(file))
	default:
		return w.readSheet(file, opts)
	}
	w.keepOnly(file)
	return err
}

// withNeighbours returns an area in its place among those of the list beside it, whose objects its mobs may wear.
func (w *world) withNeighbours(file *File) (areas []*File) {
	folder := filepath.Dir(file.Path)
	if slices.Contains(entries(folder), areaFiles.index) {
		areas = w.list(folder, areaFiles)
	}
	if i := slices.IndexFunc(areas, func(f *File) bool { return filepath.Base(f.Path) == filepath.Base(file.Path) }); i >= 0 {
		areas[i] = file
		return areas
	}
	return append(areas, file)
}

var (
	areaStart = regexp.MustCompile(`^(\x{FEFF})?\s*#(AREA|FUSSAREA|MOBILES|HELPS|VERSION)`)
	mobStart  = regexp.MustCompile(`^(\x{FEFF})?(\s|\*.*\n)*#\d+\s*\n.*~`)
	jsonStart = regexp.MustCompile(`^(\x{FEFF})?\s*(\[\s*\{|\{\s*")`)
)

func formatOf(file *File) Format {
	start := file.Data[:min(len(file.Data), 4096)]
	switch extension := strings.ToLower(filepath.Ext(file.Path)); {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")) || extension == ".xlsx":
		return XLSX
	case extension == ".csv" || extension == ".tsv":
		return CSV
	case extension == ".json" || extension == ".jsonl" || jsonStart.Match(start):
		return JSON
	case extension == ".are" || areaStart.Match(start):
		return ROM
	case extension == ".mob" || mobStart.Match(start):
		return Circle
	}
	return CSV
}

// keepOnly forgets the other files that were read to dress one file's mobs.
func (b *Bestiary) keepOnly(file *File) {
	b.Files, b.Partial = []*File{file}, true
	b.Records = slices.DeleteFunc(b.Records, func(r *Record) bool { return r.File != file })
	b.Problems = slices.DeleteFunc(b.Problems, func(p Problem) bool { return p.Span.Source != file.source && p.Kind != Dangling })
	used := map[*Zone]bool{}
	for _, record := range b.Records {
		used[record.Zone] = true
	}
	b.Zones = slices.DeleteFunc(b.Zones, func(z *Zone) bool { return !used[z] })
}
