package bestiary

import (
	"slices"
	"strconv"

	"github.com/steelyard/steelyard/internal/diag"
)

// An object is where one is written. Few are worn, so only those are read again and kept.
type object struct {
	header  diag.Span
	failure *Problem // why it cannot be read
	record  *Record
}

// readObjects finds the objects of a .obj file, or of an area's #OBJECTS.
func (w *world) readObjects(s *scanner) {
	for s.skipToRecord() && !s.hopeless() && len(w.objects) <= MaxRecords {
		header := s.line()
		vnum, ok := vnumOf(header)
		if !ok || vnum == 0 && w.Format == ROM || s.peekLine().Text() == "$~" {
			return
		}
		found := &object{header: header, failure: w.readObject(s)}
		w.objectFit.count(nil, nil)
		if found.failure != nil {
			w.objectFit.differs(nil, vnum, found.failure)
			s.rewind(header.End)
		}
		if w.objects[vnum] == nil {
			w.objects[vnum] = found
		}
	}
}

func (w *world) readObject(s *scanner) *Problem {
	d := &w.object
	read := func(s *scanner) *Problem {
		if p := d.readParts(s); p != nil {
			return p
		}
		return d.readEntries(s)
	}
	if w.Format == ROM {
		return read(s)
	}
	return d.readWithEitherTilde(s, read)
}

// readEntries reads what follows a record's lines, up to the next record.
func (d *draft) readEntries(s *scanner) *Problem {
	for line := s.peekLine(); !endsRecord(line); line = s.peekLine() {
		known, failure := d.readEntry(s, line)
		if failure != nil {
			return failure
		}
		if !known {
			d.skipUnknown(s.line())
		}
	}
	return nil
}

// item returns an object's fields, or nil if it is missing or cannot be read. The first time, it reports why it cannot.
func (w *world) item(vnum int64) *Record {
	o := w.objects[vnum]
	if o == nil || TooMany(w.objectFit.differing, w.objectFit.records) && w.objectFit.records > 1 {
		return nil
	}
	id := strconv.FormatInt(vnum, 10)
	if o.failure != nil && o.header.Source != nil {
		o.failure.Message, o.header = "object "+id+" is worn but left out: "+o.failure.Message, diag.Span{}
		w.report(o.failure)
	}
	if o.failure == nil && o.record == nil {
		s := newScanner(o.header.Source)
		s.at = o.header.End
		w.readObject(s)
		o.record = &Record{ID: id, Name: w.display(w.object.name.Text()), Span: o.header, Fields: slices.Clone(w.object.fields)}
	}
	return o.record
}

// reportObjectMisfit says once that the objects are not as the layout has them, if they are not.
func (w *world) reportObjectMisfit() {
	if f := &w.objectFit; TooMany(f.differing, f.records) && f.records > 1 {
		w.report(problem(Layout, f.first.Span, "no gear is counted, since %d of %d objects do not fit the layout. In the first, %d, %s. %s shows how to describe them",
			f.differing, f.records, f.firstVnum, f.first.Message, layoutsPage))
	}
}
