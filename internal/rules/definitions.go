package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A draft is a creature, action, status or trait that is still YAML.
type draft struct {
	Definition
	node     *yamltree.Node // with what it is like merged in, once that is resolved
	row      *row
	parents  []*draft
	title    string // its name, if it has one besides its key
	aliases  []string
	abstract bool
	broken   bool // it could not be read, or what it is like could not, so what it lacks is no news
	state    int
	resolve  func() // if set, it is resolved and read only when it is first asked for
}

const (
	unresolved = iota
	resolving
	resolved
)

// A section is the drafts under one key, such as actions.
type section struct {
	what   string // the word for one of them
	keys   keys
	drafts Catalog[*draft]
}

// readDrafts expands each and like.
func (l *loader) readDrafts(n *yamltree.Node, what string, keys keys) *section {
	s := &section{what: what, keys: keys}
	var written, fromRows []*draft
	for _, entry := range l.entries(n, "a section of each "+what+" by name") {
		d := &draft{Definition: Definition{Name: entry.Key, Key: entry.Key, Span: entry.Span}, node: entry.Value}
		tooLarge := !l.inProject(entry.Span) && size(entry.Value) > MaxValues
		if tooLarge {
			l.errorf(entry.Span, "this %s has more than the limit of %d values: move its data to a table", what, MaxValues)
		}
		if tooLarge || !l.checkKeys(entry.Value, "this "+what, keys) {
			d.node, d.broken = &yamltree.Node{Kind: yamltree.Map, Span: entry.Span}, true
		}
		d.abstract = l.flag(d.node.Get("abstract")) || d.node.Get("each") != nil
		written = append(written, d)
		fromRows = append(fromRows, l.rowDrafts(d, len(fromRows))...)
	}
	var rows Catalog[*draft]
	for _, d := range fromRows {
		if _, repeated := rows.exact[d.Name]; repeated {
			l.errorf(d.Span, "two table rows make the %s %q: rename one", what, d.Name)
		}
		rows.add(d.Name, d)
	}
	// A definition with the name of a row is an exception to it, laid over what the row gives.
	written = slices.DeleteFunc(written, func(d *draft) bool {
		made, ok := rows.Get(d.Name)
		if ok && !d.abstract {
			made.node = mergeDefinition(made.node, d.node)
		}
		return ok && !d.abstract
	})
	for _, d := range append(written, fromRows...) {
		s.drafts.add(d.Name, d)
	}
	l.abstract[what] = formula.Names{}
	waits := (what == "creature" || what == "action") && l.defers(s)
	for _, d := range s.drafts.All() {
		if waits && !d.abstract && l.inProject(d.Span) {
			d.title, d.resolve = l.text(d.node.Get("name")), func() { l.resolve(s, d, 0) }
		} else {
			l.resolve(s, d, 0)
		}
		l.abstract[what][d.Name] = d.abstract
	}
	return s
}

func (l *loader) rowDrafts(d *draft, already int) []*draft {
	t := find(l, &l.Tables, "table", d.node.Get("each"))
	if t == nil || t.Data == nil {
		return nil
	}
	if already+len(t.Rows) > MaxDefinitions {
		l.errorf(d.node.Get("each").Span, "this makes more than the limit of %d definitions; a bestiary can be larger", MaxDefinitions)
		return nil
	}
	drafts, node := make([]*draft, len(t.Rows)), d.node.Without("each", "abstract")
	for i := range drafts {
		if !l.inherits(node, d.Span) {
			return nil
		}
		drafts[i] = &draft{node: node, row: &row{t, i}}
		drafts[i].Name, drafts[i].Span = drafts[i].row.name()
		drafts[i].Key = drafts[i].Name
	}
	return drafts
}

func (l *loader) resolve(s *section, d *draft, depth int) {
	if d.state != unresolved || l.hopeless() {
		return
	}
	d.state = resolving
	defer func() { d.state, l.row = resolved, nil }()
	like := d.node.Get("like")
	if d.abstract && slices.ContainsFunc(l.items(like), func(n *yamltree.Node) bool { return strings.HasPrefix(n.Text, "row.") }) {
		return // only its rows know what they are like
	}
	l.row = d.row
	d.Doc, d.title = l.text(d.node.Get("doc")), l.text(d.node.Get("name"))
	for _, alias := range l.items(d.node.Get("aliases")) {
		if text := l.text(alias); text != "" {
			d.aliases = append(d.aliases, text)
		}
	}
	var inherited *yamltree.Node
	for _, item := range l.items(like) {
		l.row = d.row
		if parent := l.parentOf(s, d, item, depth); parent != nil {
			d.parents, d.broken = append(d.parents, parent), d.broken || parent.broken
			inherited = mergeDefinition(inherited, parent.node.Without(definitionKeys.names()...))
		}
	}
	if inherited != nil {
		d.node = mergeDefinition(inherited, d.node)
	}
	for _, parent := range d.parents {
		d.row = cmp.Or(d.row, parent.row)
	}
}

// parentOf resolves one name under like. It returns nil if there is nothing to inherit.
func (l *loader) parentOf(s *section, d *draft, like *yamltree.Node, depth int) *draft {
	name, at := l.word(like)
	if name == "" {
		return nil
	}
	parent, err := s.drafts.Find(s.what, name, at)
	switch {
	case err != nil:
		l.errs.Add(err)
		d.broken = true
	case parent.state == resolving || depth >= MaxInheritance:
		l.errorf(at, "like goes round in a circle here, or further than the limit of %d steps", MaxInheritance)
	default:
		if l.resolve(s, parent, depth+1); l.inherits(parent.node, at) {
			return parent
		}
		d.broken = true
	}
	return nil
}

// ancestors returns all that a draft inherits from, nearest first.
func (d *draft) ancestors() (all []*draft) {
	all = slices.Clone(d.parents)
	for i := 0; i < len(all); i++ {
		for _, parent := range all[i].parents {
			if !slices.Contains(all, parent) {
				all = append(all, parent)
			}
		}
	}
	return all
}

// inherits counts what is about to be copied, and reports whether that is within the limit.
func (l *loader) inherits(n *yamltree.Node, at diag.Span) bool {
	if l.inProject(at) {
		return true // its reader has limits of its own
	}
	before := l.inherited
	if l.inherited += size(n); before <= MaxInherited && l.inherited > MaxInherited {
		l.errorf(at, "with like and each written out, this ruleset has more than the limit of %d values; a bestiary can be larger", MaxInherited)
	}
	return l.inherited <= MaxInherited
}

func size(n *yamltree.Node) int {
	total := 1
	if n.Kind == yamltree.Scalar {
		total += len(n.Text) / 16 // a long formula is checked again wherever it is inherited
	}
	for _, entry := range n.Entries {
		total += size(entry.Value)
	}
	for _, item := range n.Items {
		total += size(item)
	}
	return total
}

// noteUnread adds the names that abstract definitions, and those that wait, have under some keys. One that only they have is still no typo.
func (l *loader) noteUnread(s *section, names formula.Names, keys ...string) {
	for _, d := range s.drafts.All() {
		for i := 0; i < len(keys) && (d.abstract || d.resolve != nil); i++ {
			for _, n := range l.items(d.node.Get(keys[i])) {
				if n.Is(yamltree.Scalar) {
					names[n.Text] = true
				}
				for _, entry := range n.Entries {
					names[BaseName(entry.Key)] = true
				}
			}
		}
	}
}

// define adds an item for each draft that is not abstract, and then fills them in, so that they can name each other.
func define[T any](l *loader, s *section, catalog *Catalog[*T], read func(item *T, d *draft)) {
	fill(l, declare(l, s, catalog), catalog, read)
}

func declare[T any](l *loader, s *section, catalog *Catalog[*T]) (drafts []*draft) {
	for _, d := range s.drafts.All() {
		if !d.abstract {
			drafts = append(drafts, d)
			d.Name = cmp.Or(d.title, d.Key)
			enter(l, catalog, d.Definition, new(T), d.aliases...)
		}
	}
	if len(drafts) > MaxDefinitions {
		l.errs.Add(diag.Note(drafts[MaxDefinitions].Span.Errorf("this is past the limit of %d definitions", MaxDefinitions), "a bestiary can be larger"))
		return nil
	}
	return drafts
}

// enter adds a definition to a catalog, under its key and its name.
func enter[T comparable](l *loader, catalog *Catalog[T], d Definition, item T, aliases ...string) {
	_, taken := catalog.exact[d.Key]
	catalog.add(d.Key, item, append(slices.Clip(aliases), d.Name)...)
	if taken && !l.hopeless() || !catalog.alsoCall(d.Name) {
		l.errorf(d.Span, "another definition here is already called %q or %q: rename one", d.Key, d.Name)
	}
}

func fill[T any](l *loader, drafts []*draft, catalog *Catalog[*T], read func(item *T, d *draft)) {
	readOne := func(i int) {
		if d := drafts[i]; !l.hopeless() {
			l.row = d.row
			d.LeftOut = l.gaps(d.node.Get(leftOutKey))
			read(catalog.items[i], d)
			l.row = nil
		}
	}
	var now []int
	for i, d := range drafts {
		if d.resolve == nil {
			now = append(now, i)
		}
	}
	readLater(l, catalog, drafts, readOne)
	for _, i := range now {
		readOne(i)
	}
}
