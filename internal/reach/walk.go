package reach

import (
	"hash/maphash"
	"math"
	"reflect"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// formKey stands among the stats that a rule writes for a creature that it makes another become. No stat has such a name.
func formKey(name string) string { return "become " + rules.LooseName(name) }

var (
	exprType    = reflect.TypeFor[formula.Expr]()
	specType    = reflect.TypeFor[rules.Spec]()
	effectsType = reflect.TypeFor[rules.Effects]()

	// writers are the types that change stats in a fight, and the field that says which.
	writers = map[reflect.Type]string{effectsType: "Change", reflect.TypeFor[rules.Status](): "Changes"}

	// meaningless types say where a rule is written or what it is called, and not what it does.
	meaningless = map[reflect.Type]bool{
		reflect.TypeFor[diag.Span](): true, reflect.TypeFor[rules.Definition](): true, reflect.TypeFor[rules.Ruleset](): true,
	}
	seed = maphash.MakeSeed()
)

// An address tells one pointer from another, even from one to its first field.
type address struct {
	at   uintptr
	kind reflect.Type
}

func addressOf(pointer reflect.Value) address { return address{pointer.Pointer(), pointer.Type()} }

func mix(digest, value uint64) uint64 { return maphash.Comparable(seed, [2]uint64{digest, value}) }

func digestOf(texts ...string) (digest uint64) {
	for _, text := range texts {
		digest = mix(digest, maphash.String(seed, text))
	}
	return digest
}

// A walker reads one part, as far as the other parts that it mentions.
type walker struct {
	*Graph
	node
	open      map[address]bool // the pointers being followed, which may lead back to themselves
	inFormula bool
}

func (g *Graph) read(values ...reflect.Value) node {
	w := &walker{Graph: g, node: node{uses: Set{}, reads: map[string]bool{}, writes: map[string]bool{}}, open: map[address]bool{}}
	for _, v := range values {
		w.digest = mix(w.digest, w.walk(v))
	}
	return w.node
}

// walk notes what a value mentions, and returns its digest.
func (w *walker) walk(v reflect.Value) (digest uint64) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && !v.IsNil():
		return mix(1, w.pointer(v))
	case kind == reflect.Interface:
		return w.walk(v.Elem())
	case kind == reflect.Struct:
		return w.fields(v)
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			digest = mix(digest, w.walk(v.Index(i)))
		}
	case kind == reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			digest += mix(w.walk(entry.Key()), w.walk(entry.Value()))
		}
	case kind == reflect.String:
		w.mention(v.String())
		return digestOf(v.String())
	case kind == reflect.Bool && v.Bool():
		return 1
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return math.Float64bits(v.Float())
	}
	return digest
}

func (w *walker) pointer(v reflect.Value) uint64 {
	if v.Type().Elem() == exprType {
		return w.formula(v)
	}
	at := addressOf(v)
	if p, isPart := w.addresses[at]; isPart {
		w.uses[p] = true
		return digestOf(p.Kind, p.Name)
	}
	if w.open[at] {
		return 0
	}
	w.open[at] = true
	defer delete(w.open, at)
	return w.walk(v.Elem())
}

func (w *walker) fields(v reflect.Value) (digest uint64) {
	if meaningless[v.Type()] {
		return 0
	}
	if v.Type() == specType && len(w.definitionsNamed(v.FieldByName("Name").String())) == 0 {
		w.uses[Part{Kind: Bestiary}] = true
	}
	if field, ok := writers[v.Type()]; ok {
		for _, change := range v.FieldByName(field).Seq2() {
			w.writes[rules.BaseName(change.FieldByName("Name").String())] = true
		}
	}
	if v.Type() == effectsType && !v.FieldByName("Become").IsNil() {
		for _, p := range w.definitionsNamed(v.FieldByName("Become").Elem().FieldByName("Spec").FieldByName("Name").String()) {
			w.writes[formKey(p.Name)] = true
		}
	}
	for i := range v.NumField() {
		digest = mix(digest, w.walk(v.Field(i)))
	}
	return digest
}

// formula takes a name for a param, a function or a column wherever there is one, though a stat or a let may hide it.
func (w *walker) formula(v reflect.Value) uint64 {
	path, globals := (*formula.Expr)(v.UnsafePointer()).Path, w.rules.Globals
	for _, name := range path {
		w.reads[name] = true
	}
	if len(path) > 1 && globals.Tables[path[0]] != nil {
		w.uses[Part{Column, path[0] + "." + strings.ToLower(path[1])}] = true
	}
	if len(path) == 1 {
		if _, ok := globals.Params[path[0]]; ok {
			w.uses[Part{Param, path[0]}] = true
		}
		if _, ok := globals.Symbols.Value(path[0]); ok {
			w.uses[Part{kindValue, path[0]}] = true
		}
		if globals.Functions[path[0]] != nil {
			w.uses[Part{Function, path[0]}] = true
		}
	}
	outer := w.inFormula
	w.inFormula = true
	digest := w.fields(v.Elem())
	w.inFormula = outer
	return digest
}

// mention takes any text outside a formula for the name of each definition that it could be.
func (w *walker) mention(text string) {
	if !w.inFormula && text != "" {
		for _, p := range w.definitionsNamed(text) {
			w.uses[p] = true
		}
	}
}

func (g *Graph) definitionsNamed(text string) []Part {
	if known, ok := g.named.Load(text); ok {
		return known.([]Part)
	}
	var parts []Part
	for _, find := range g.finders {
		if p, ok := find(text); ok {
			parts = append(parts, p)
		}
	}
	g.named.Store(text, parts)
	return parts
}
