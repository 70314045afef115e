package rpgmaker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// maxEntries is the most that one file of the database may list. The editor stops at 9,999.
const maxEntries = 10_000

// A reader reads the files of one project.
type reader struct {
	Files
	folder string
	errs   diag.List
}

// A document is a JSON file that has been decoded.
type document struct {
	source *diag.Source
	json   []byte
}

// A number is a JSON number that can find its place in the file, so that it can be rewritten there.
type number struct {
	value float64
	text  []byte // a part of document.json
}

// UnmarshalJSON keeps the bytes that it is given, since where they lie is the number's place.
func (n *number) UnmarshalJSON(text []byte) (err error) {
	if string(text) == "null" { // how JavaScript writes NaN
		return nil
	}
	n.text = text
	if n.value, err = strconv.ParseFloat(string(text), 64); err != nil || math.Abs(n.value) > 1e15 {
		return notNumberError{text}
	}
	return nil
}

type notNumberError struct{ text []byte }

func (notNumberError) Error() string { return "expected a number of at most 15 digits" }

func (n number) int() int { return int(n.value) }

func (n number) String() string { return decimal(n.value) }

// place returns where a part of the document's bytes is, or else the start of the file.
func (d *document) place(part []byte) diag.Span {
	start := cap(d.json) - cap(part)
	if len(part) == 0 || start < 0 || start >= len(d.json) || &d.json[start] != &part[0] {
		return d.source.Span(0, 0)
	}
	return d.source.Span(start, start+len(part))
}

// decode reads one file into a value. It returns nil if that fails, or if an optional file is missing.
// wanted says whether the file, once decoded, is one of the ruleset's.
func (r *reader) decode(name string, into any, optional bool, wanted func() bool) *document {
	path := filepath.Join(r.folder, name)
	data, err := r.Read(path)
	if err != nil {
		if !optional || !errors.Is(err, fs.ErrNotExist) {
			r.errs.Add(err)
		}
		return nil
	}
	source, err := r.Decode(path, data)
	if r.errs.Add(err); err != nil {
		return nil
	}
	d := &document{source, data}
	if string(data) != source.Text {
		d.json = []byte(source.Text)
	}
	if err := json.Unmarshal(d.json, into); err != nil {
		r.errs.Add(d.explain(err))
		return nil
	}
	if wanted == nil || wanted() {
		r.Keep(path, data, source)
	}
	return d
}

var jsonWords = map[reflect.Kind]string{
	reflect.Slice: "a list", reflect.Array: "a list", reflect.Struct: "an object", reflect.String: "text", reflect.Bool: "true or false", reflect.Int: "a whole number",
}

func (d *document) explain(err error) error {
	const restore = "restore the file from a backup, or save the project again in RPG Maker"
	at := func(offset int64) diag.Span {
		end := min(max(int(offset), 0), len(d.json))
		return d.source.Span(max(0, end-1), end)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && strings.Contains(syntax.Error(), "unexpected end") {
		end := len(strings.TrimRight(d.source.Text, " \t\r\n"))
		return d.source.Span(end, end).Errorf("this file is cut off here: %s", restore)
	} else if ok {
		return at(syntax.Offset).Errorf("this is not valid JSON (%v): %s", syntax, restore)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return at(wrong.Offset).Errorf("expected %s here, as RPG Maker writes it, and found a JSON %s", jsonWords[wrong.Type.Kind()], wrong.Value)
	}
	if wrong, ok := errors.AsType[notNumberError](err); ok {
		return d.place(wrong.text).Errorf("%v", wrong)
	}
	return d.source.Span(0, 0).Errorf("%v", err)
}

// A list is one file's entries by id. Any of them may be nil.
type list[T any] []*T

func (l list[T]) get(id int) *T {
	if id < 1 || id >= len(l) {
		return nil
	}
	return l[id]
}

// all yields the entries that exist.
func (l list[T]) all(yield func(*T) bool) {
	for id := range l {
		if item := l.get(id); item != nil && !yield(item) {
			return
		}
	}
}

// readList reads a file of entries. Like the engine, it takes an entry's place in the file as its id.
func readList[T any, P interface {
	*T
	head() *entry
}](r *reader, file, kind string, optional bool) list[T] {
	var entries list[T]
	d := r.decode(file, &entries, optional, nil)
	if d == nil {
		return nil
	}
	if len(entries) > maxEntries {
		r.errs.Add(d.source.Span(0, 0).Errorf("this file has more than the limit of %d entries", maxEntries))
		return nil
	}
	for id, item := range entries {
		if item != nil {
			e := P(item).head()
			e.id, e.key, e.file = id, kind+strconv.Itoa(id), d
		}
	}
	return entries
}

func readDatabase(folder string, files Files) (*database, error) {
	r, db := &reader{Files: files, folder: folder}, &database{}
	db.system.file = r.decode(systemFile, &db.system, false, nil)
	db.actors = readList[actor](r, "Actors.json", "actor", false)
	db.classes = readList[class](r, "Classes.json", "class", false)
	db.skills = readList[skill](r, "Skills.json", "skill", false)
	db.items = readList[skill](r, "Items.json", "item", false)
	db.weapons = readList[gear](r, "Weapons.json", "weapon", false)
	db.armors = readList[gear](r, "Armors.json", "armor", false)
	db.enemies = readList[enemy](r, "Enemies.json", "enemy", false)
	db.troops = readList[troop](r, "Troops.json", "troop", false)
	db.states = readList[state](r, "States.json", "state", false)
	db.events = readList[commonEvent](r, "CommonEvents.json", "event", false)
	db.maps = readList[gameMap](r, "MapInfos.json", "map", true)
	for m := range db.maps.all {
		var body struct{ EncounterList []encounter }
		met := func() bool { return len(body.EncounterList) > 0 }
		if d := r.decode(fmt.Sprintf("Map%03d.json", m.id), &body, true, met); d != nil && met() {
			m.file, m.encounters, m.ID = d, body.EncounterList, body.EncounterList[0].TroopID
		}
	}
	r.readEngine(db)
	return db, r.errs.Err()
}
