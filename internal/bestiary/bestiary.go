// Package bestiary reads a game's own creatures and changes their numbers in place.
//
// [Read] takes a MUD's world or a spreadsheet and gives [Record]s of named [Field]s.
// It gives them no meaning: that is for a ruleset. What is wrong with a record is a
// [Problem], and the rest still load. Each field knows its bytes, so
// [Bestiary.Rewrite] can change a number and nothing else.
//
// World files are read as bytes, in no encoding. mob.go and rom.go find their records, and
// draft.go reads each by the ruleset's layout. reset.go then runs the zones, and gear.go
// dresses the mobs. CSV, XLSX and JSON each become a table,
// which sheet.go turns into records.
package bestiary

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
)

// A Format is a family of files with the same fields.
type Format string

// The formats that [Read] knows.
const (
	Circle Format = "circle" // CircleMUD, tbaMUD and DikuMUD
	ROM    Format = "rom"
	CSV    Format = "csv"
	XLSX   Format = "xlsx"
	JSON   Format = "json"
)

// IsWorld reports whether the format is a MUD's, not a spreadsheet's.
func (f Format) IsWorld() bool { return f == Circle || f == ROM }

// Options say how to read a bestiary. All but Rules and Encoding are for spreadsheets alone.
type Options struct {
	Rules    *rules.Ruleset // whose layout and gear a world is read by; without them, the stock ones
	Encoding string         // of CSV and JSON; in a world, only of the names
	ID       string         // the column of ids; by default "id", or else the names
	Name     string         // the column of names; by default "name", or else the first that holds text
	Columns  []string       // columns that must be there; a row with a mangled value in one is broken
	Sheet    string         // of a workbook; by default the first that has the columns
	Mentions []Mention      // of fields by a ruleset, which are checked against the columns
}

// A Bestiary is what was read from one path. It is safe for concurrent use.
type Bestiary struct {
	Format   Format
	Records  []*Record // in the order that the server loads them
	Problems []Problem
	Zones    []*Zone
	Files    []*File  // those that hold the records
	Columns  []string // of a spreadsheet
	Partial  bool     // it is one file of a world

	encoding string
	table    *table.Table
	sheet    *worksheet

	indexing                sync.Once
	byID, byName, byKeyword map[string][]*Record
}

// A File is a file as it was read.
type File struct {
	Path string
	Data []byte

	source *diag.Source
}

// A Record is one creature.
type Record struct {
	ID       string // a vnum, or a spreadsheet's id
	Name     string
	Keywords string // of a mob, separated by spaces
	Span     diag.Span
	File     *File
	Zone     *Zone // or nil
	Fields   []Field
	Outfits  []Outfit // of a mob that zones load. Its fields count the first.

	vnum int64
}

// A Field is one value of a record. An empty cell gives no field.
type Field struct {
	Name string
	Text string // in the formula language, unless Word is set
	Word bool   // Text is plain text, such as a race
	Dice []Dice // the terms of a roll, which add up to Text
	Err  error  // why a cell that may have been meant as a number is a Word
	Span diag.Span

	Notation *Notation // of a cell, if it says more than Text

	flags bool        // in a world, whether it is flags
	slot  *slot       // in a world, what the server holds there; nil if it cannot be rewritten
	cell  *table.Cell // in a spreadsheet
}

// Dice are one term of a roll: Count dice of Sides sides, plus Bonus.
type Dice struct {
	Count, Sides, Bonus int64
	Type                string // such as "fire", or ""
	Modifiers           string // such as ! or kh3, or ""
}

// String returns the dice as a formula, such as 2d6+0 or 1d4-1.
func (d Dice) String() string {
	return fmt.Sprintf("%dd%d%s%+d", max(d.Count, 0), max(d.Sides, 0), d.Modifiers, d.Bonus)
}

// A Zone is a Circle zone or a ROM area.
type Zone struct {
	Number              int // of a ROM area, its first vnum divided by 100
	Name                string
	FirstVnum, LastVnum int
	MinLevel, MaxLevel  int // 0 where the zone gives none
	Span                diag.Span
}

// A Kind is a class of problem.
type Kind string

// The kinds of problem.
const (
	Broken    Kind = "broken"       // a record that could not be read and is left out
	Layout    Kind = "layout"       // a record or file of a fork or server that is not understood
	Syntax    Kind = "syntax"       // read, but the server would refuse it or read it otherwise
	Duplicate Kind = "duplicate"    // an id or file given twice
	Unindexed Kind = "unindexed"    // a file that the index leaves out, and that is not read
	Missing   Kind = "missing"      // a file that the index lists but that cannot be read
	CutOff    Kind = "cut_off"      // a file without its end marker
	AfterEnd  Kind = "after_end"    // records after the end marker, which are not read
	Overflow  Kind = "overflow"     // a number too large for the server's field
	Longer    Kind = "extra_values" // lines with more values than the layout names
	Dangling  Kind = "dangling"     // a mob or an object that is named and does not exist

	NoColumn      Kind = "no_column"     // a field that the ruleset reads and a spreadsheet lacks
	Contradiction Kind = "contradiction" // a cell whose average is not that of its dice
)

// Kinds lists them all.
var Kinds = []Kind{Broken, Layout, Syntax, Duplicate, Unindexed, Missing, CutOff, AfterEnd, Overflow, Longer, Dangling, NoColumn, Contradiction}

// A Problem is something wrong in the files.
type Problem struct {
	Span      diag.Span
	Kind      Kind
	Message   string
	StopsBoot bool   // the stock server would not start
	ID        string // of the record that it is in, or ""
	Cause     string // the same for problems that differ only in their places and values

	pattern *pattern // of the layout, that a record did not fit
}

// about narrows a problem's cause to one field.
func (p *Problem) about(field string) *Problem {
	p.Cause += " " + field
	return p
}

// Weight puts what keeps records from being read before what follows from that, or is harmless.
func (p Problem) Weight() int {
	return map[Kind]int{Layout: 3, Missing: 2, Broken: 2, CutOff: 1, AfterEnd: 1}[p.Kind]
}

// Err returns the problem as an error that shows its place.
func (p Problem) Err() error { return p.Span.Errorf("%s", p.Message) }

func problem(kind Kind, at diag.Span, format string, args ...any) *Problem {
	return &Problem{Span: at, Kind: kind, Message: fmt.Sprintf(format, args...), Cause: format}
}

func fatal(kind Kind, at diag.Span, format string, args ...any) *Problem {
	p := problem(kind, at, format, args...)
	p.StopsBoot = true
	return p
}

func (b *Bestiary) report(p *Problem) {
	if !b.tooLarge() {
		b.Problems = append(b.Problems, *p)
	}
}

// MaxRecords is the most records and problems, together, that a bestiary may have.
const MaxRecords = 200_000

func (b *Bestiary) tooLarge() bool { return len(b.Records)+len(b.Problems) > MaxRecords }

// Field returns the field with a name, or nil.
func (r *Record) Field(name string) *Field { return fieldIn(r.Fields, name) }

func fieldIn(fields []Field, name string) *Field {
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return nil
}

// Find returns the records with an id; failing that, with a name, in any case and
// with or without its article and spaces; failing that, with a keyword.
func (b *Bestiary) Find(key string) []*Record {
	b.indexing.Do(b.index)
	for _, found := range [][]*Record{b.byID[key], b.byName[bareName(key)], b.byKeyword[strings.ToLower(key)]} {
		if found != nil {
			return slices.Clone(found)
		}
	}
	return nil
}

func (b *Bestiary) index() {
	b.byID, b.byName, b.byKeyword = map[string][]*Record{}, map[string][]*Record{}, map[string][]*Record{}
	for _, record := range b.Records {
		file := func(index map[string][]*Record, keys ...string) {
			for _, key := range keys {
				if known := index[key]; key != "" && (known == nil || known[len(known)-1] != record) {
					index[key] = append(known, record)
				}
			}
		}
		file(b.byID, record.ID)
		file(b.byName, bareName(record.Name), bareName(record.ID))
		file(b.byKeyword, strings.Fields(strings.ToLower(record.Keywords))...)
	}
}

func bareName(name string) string {
	name = table.ColumnName(name)
	if article, rest, _ := strings.Cut(name, "_"); rest != "" && (article == "a" || article == "an" || article == "the") {
		name = rest
	}
	return strings.ReplaceAll(name, "_", "")
}

func (b *Bestiary) reportDuplicates() {
	first := make(map[string]*Record, len(b.Records))
	for _, record := range b.Records {
		earlier, taken := first[record.ID]
		if !taken {
			first[record.ID] = record
			continue
		}
		p := problem(Duplicate, record.Span, "%s is already the id of %q at %s", record.ID, earlier.Name, earlier.Span.Position())
		p.ID = record.ID
		b.report(p)
	}
}
