package rpgmaker

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/project"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Rules is the built-in ruleset that a translation extends.
const Rules = "rpgmaker"

// A translator writes the ruleset of one database.
type translator struct {
	*database
	extensions []*yamltree.Node

	root                                         block
	creatures, actions, statuses, traits, groups block

	given    map[int]map[int]bool // by trait code, the ids that some trait in the database has
	scripts  map[scriptKey]*script
	learners map[int][]string          // by skill, the conditions that hold once each class has learned it
	shared   map[string]*yamltree.Node // what is written once and used in many places
	made     map[string]bool           // the keys of what is defined only when it is first needed
	memory
	battleEvents

	encounters []string
	areas      []project.Area
	found      []project.Finding
}

func newTranslator(db *database, extensions []*yamltree.Node) *translator {
	t := &translator{
		database: db, extensions: extensions, root: newBlock(&db.system.entry),
		scripts: map[scriptKey]*script{}, learners: map[int][]string{},
		shared: map[string]*yamltree.Node{}, made: map[string]bool{},
	}
	t.giveTitles()
	t.surveyTraits()
	t.readEvents()
	return t
}

func (t *translator) timeProgress() bool {
	return t.system.BattleSystem != nil && t.system.BattleSystem.value > 0
}

func (t *translator) ruleset() *yamltree.Node {
	root := t.root.set("format", "1").set("extends", Rules).set("name", cmp.Or(diag.Printable(strings.TrimSpace(t.system.GameTitle)), "Untitled"))
	t.writeSettings()
	root.in("kinds")
	root.in("tables")
	t.creatures, t.actions, t.statuses = root.in("creatures"), root.in("actions"), root.in("statuses")
	t.traits, t.groups = root.in("traits"), root.in("groups")
	t.creatures.delete("hero", "slime")
	root.in("goals").delete("first_fight")

	t.writeStates()
	t.writeSkills()
	t.writeGear()
	for a := range t.actors.all {
		t.writeActor(a)
	}
	for e := range t.enemies.all {
		t.writeEnemy(e)
	}
	t.writeParties()
	for troop := range t.troops.all {
		t.writeTroop(troop)
	}
	for m := range t.maps.all {
		t.writeMap(m)
	}
	t.writeMemory()
	if t.timeProgress() {
		t.writeTimeProgress()
	}
	t.declare()
	root.Entries = slices.DeleteFunc(root.Entries, func(e yamltree.Entry) bool { return e.Value.Is(yamltree.Map) && len(e.Value.Entries) == 0 })
	return root.Node
}

func (t *translator) writeSettings() {
	if len(t.plugins) > 0 {
		t.root.leaveOut("plugins: "+strings.Join(t.plugins, ", "), yes)
	}
	params := t.root.in("params")
	if t.mz {
		params.set("mz", yes)
	}
	if t.system.OptSlipDeath {
		params.set("slip_death", yes)
	}
	t.onOrOff("events", yes, "Whether the troops' event pages run.")
	t.root.in("modes").in("no_events").set("doc", "Leaves out the troops' event pages.").set("events", no)
}

func (t *translator) onOrOff(param, value, doc string) {
	t.root.in("params").in(param).set("value", value).set("min", "0").set("max", "1").set("step", "1").set("doc", doc)
}

// writeTimeProgress puts the battle on a timeline, where a round is one turn of the fastest actor.
func (t *translator) writeTimeProgress() {
	t.root.set("order", "timeline").set("round_length", "1000")
	t.root.leaveOut("time-progress battles are an approximation: they run on a timeline, with no head start and no time spent choosing", yes)
	t.root.in("params").set("time_progress", yes)
	t.statuses.in("timed").set("tick", "turn_start")
	battler := t.creatures.in("battler")
	battler.in("resources").in("turn_count").set("gain", "1")
	battler.in("resources").in("party_pace").set("start", "0").set("shared", "fight")
	battler.in("rolls").set("delay", "1000 * party_pace / (1 + sqrt(agi))")
	battler.in("with").set("charging", yes)
	// The party's pace is known only once the fight has started, so the first wait is added then.
	hook := func() block { return t.root.another().set("name", "charging").set("on", "fight_start") }
	pace := hook().set("when", "party_pace == 0")
	pace.in("change").set("party_pace", "1 + sqrt("+highestOfAnyone("member.agi", "member.is_actor")+")")
	t.traits.in("charging").push("hooks", pace.Node, hook().set("push", "delay - 1").Node)
}

// define starts the definition of an entry.
func (t *translator) define(section block, e *entry) block {
	b := newBlock(e).unless("", "name", e.title)
	section.Entries = append(section.Entries, yamltree.Entry{Key: e.key, Span: b.Span, Value: b.Node})
	t.noteTags(b, e, "")
	return b
}

// derive starts a definition that is made for an entry, the first time that it is asked for.
func (t *translator) derive(section block, e *entry, suffix, what string) (key string, b block, first bool) {
	key = e.key + "_" + suffix
	if t.made[key] {
		return key, b, false
	}
	t.made[key] = true
	return key, t.define(section, &entry{ID: e.ID, key: key, title: e.called() + " (" + what + ")", file: e.file}), true
}

// once returns what write makes of a key, which it makes only the first time.
func (t *translator) once(key string, write func() *yamltree.Node) *yamltree.Node {
	n, made := t.shared[key]
	if !made {
		n = write()
		t.shared[key] = n
	}
	return n
}

var noteTag = regexp.MustCompile(`<([^<>:/\s][^<>:]*)(:[^>]*)?>`)

// noteTags leaves out an entry's note tags, which only plugins read.
func (t *translator) noteTags(b block, e *entry, whose string) {
	var tags []string
	for _, found := range noteTag.FindAllStringSubmatch(e.Note, 40) {
		if tag := "<" + excerpt(found[1]+found[2]) + ">"; !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if len(tags) > 0 {
		b.leaveOut(whose+"note tags "+strings.Join(tags, " "), yes)
	}
}

// supplied returns the value that the outermost extension gives under an entry's definition, or nil.
func (t *translator) supplied(section string, e *entry, path ...string) *yamltree.Node {
	for _, extension := range t.extensions {
		definitions := extension.Get(section)
		if definitions == nil {
			continue
		}
		for _, definition := range definitions.Entries {
			n := definition.Value
			if !e.answersTo(definition.Key) {
				continue
			}
			for _, key := range path {
				n = n.Get(key)
			}
			if n != nil {
				return n
			}
		}
	}
	return nil
}

// helpers are the functions that only some projects need.
var helpers = [][2]string{
	{"on_turn(n, first, every)", "if(every == 0, n == first, n >= max(1, first) and mod(n, every) == mod(first, every))"},
	{"any_of(rolls, p)", "rolls > 0 and chance(1 - (1 - clamp(p, 0, 1)) ^ rolls)"},
	{"eager(score)", "if(score > 0, score + randint(0, 999) / 1000, 0)"},
	{"uniform()", "(randint(0, 9999) + 0.5) / 10000"},
	{"quotient(x, y)", "if(y == 0, x * 1e12, x / y)"},
	{"remainder(x, y)", "x - y * trunc(x / y)"},
	{"bounded_power(x, y)", "if(x != 0 and y * ln(abs(x)) > 30, 1e13, x ^ y)"},
}

var keyWord = regexp.MustCompile(`^(element|state|skill|skill_type|weapon_type)\d+$`)

// declare goes over all that was written, and declares the keys, switches, variables and functions that it uses.
func (t *translator) declare() {
	words, called, seen := map[string]bool{}, map[string]bool{}, map[string]bool{}
	scan := func(text string) {
		if !strings.ContainsAny(text, "[(") || seen[text] {
			return
		}
		seen[text] = true
		for _, part := range strings.Split(text, "[")[1:] {
			word, _, _ := strings.Cut(part, "]")
			words[word] = true
		}
		for _, helper := range helpers {
			if strings.Contains(text, helper[0][:strings.IndexByte(helper[0], '(')+1]) {
				called[helper[0]] = true
			}
		}
	}
	var visit func(n *yamltree.Node)
	visit = func(n *yamltree.Node) {
		n.Text = t.recall(n.Text)
		scan(n.Text)
		for _, entry := range n.Entries {
			scan(entry.Key)
			visit(entry.Value)
		}
		for _, item := range n.Items {
			visit(item)
		}
	}
	visit(t.root.Node)
	for _, word := range slices.Sorted(maps.Keys(words)) {
		if found := keyWord.FindStringSubmatch(word); found != nil {
			t.root.in("kinds").words(found[1], word)
		}
	}
	for _, helper := range helpers {
		if called[helper[0]] {
			t.root.in("functions").set(helper[0], helper[1])
		}
	}
	t.declareParams()
}
