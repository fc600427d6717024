package recording

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// story is what a log tells of its subject.
type story struct {
	subject *subject
	inputs  value.Object
	name    []string  // the path that reads it
	absent  *exchange // the read before the create, if any
	rounds  []*round  // the create, then each update
	delete  *round    // nil if the log has none
}

// round is a run of writes, and the reads that follow them.
type round struct {
	writes []*write
	reads  []*exchange
}

type write struct {
	*exchange
	method  string
	polls   []*exchange
	outcome value.Value
}

func (s *subject) write(i int, method string) *write {
	return &write{s.log[i], method, s.polls(i), s.outcome(i)}
}

func (s *subject) tell() (*story, error) {
	rest := s.resource.REST
	st := &story{subject: s, inputs: s.createInputs(), rounds: []*round{{writes: []*write{s.write(s.created, rest.Create)}}}}
	st.name = st.findName()
	if st.name == nil {
		return nil, fmt.Errorf("the log never names the new %s", s.resource.Name)
	}
	if rest.IDStyle == schema.IDInQuery && st.inputs.At(s.idPath()).IsNull() &&
		!slices.ContainsFunc(s.log[:s.created], func(e *exchange) bool { return samePath(e.name(), st.name) }) {
		st.inputs = st.inputs.With(s.idPath(), value.String(st.name[len(st.name)-1]))
	}
	for i, e := range s.log {
		reads := e.verb == s.method(rest.Get).Verb && samePath(e.name(), st.name)
		switch current := cmp.Or(st.delete, st.rounds[len(st.rounds)-1]); {
		case i < s.created && reads && !e.succeeded():
			st.absent = e
		case i <= s.created:
		case reads && (e.succeeded() || st.delete != nil):
			current.reads = append(current.reads, e)
		case isWrite(e) && operationName(e) == nil && !s.failed(i):
			if again, err := st.add(i); err != nil {
				return nil, err
			} else if again {
				return st, st.fillReads()
			}
		}
	}
	return st, st.fillReads()
}

// afterDelete returns the last read of the deleted subject, or nil.
func (st *story) afterDelete() *exchange {
	reads := st.delete.reads
	namesake := slices.ContainsFunc(st.subject.log[:st.subject.created], func(e *exchange) bool {
		return isWrite(e) && samePath(e.name(), st.subject.log[st.subject.created].name())
	})
	if reads == nil || namesake || reads[len(reads)-1].reply.Get("state").Kind() == value.KindNumber {
		return nil
	}
	return reads[len(reads)-1]
}

// add files a write that concerns the subject, and reports whether it makes it anew.
func (st *story) add(i int) (again bool, err error) {
	e, rest := st.subject.log[i], st.subject.resource.REST
	method := st.subject.methodOf(e)
	verb, own := strings.CutPrefix(method, rest.Collection+".")
	switch {
	case e.host != st.subject.log[st.subject.created].host || !st.mentions(e):
		if method == rest.Delete && method != "" && !st.everRead(e) {
			return false, fmt.Errorf("the log deletes %s, which it never made", e)
		}
		return st.delete != nil && method == rest.Create, nil
	case method == "":
		return false, fmt.Errorf("the recorded %s is no method of %s", e, st.subject.api.Module())
	case st.delete != nil:
		return true, nil
	case method == rest.Delete:
		st.delete = &round{writes: []*write{st.subject.write(i, method)}}
	case !own && !st.subject.isGeneral(method) || strings.Contains(verb, ".") || strings.Contains(verb, "Iam") ||
		method == rest.Create && !st.subject.isGeneral(method):
	case len(st.rounds) > 1 && st.rounds[len(st.rounds)-1].reads == nil:
		last := st.rounds[len(st.rounds)-1]
		last.writes = append(last.writes, st.subject.write(i, method))
	default:
		st.rounds = append(st.rounds, &round{writes: []*write{st.subject.write(i, method)}})
	}
	return false, nil
}

func (s *subject) isGeneral(method string) bool {
	return method != "" && (method == s.resource.REST.Patch || method == s.resource.REST.Put)
}

// mentions reports whether a call is addressed to the subject or to something in it.
func (st *story) mentions(e *exchange) bool {
	name, length := slices.Clone(e.name()), len(st.name)
	if length > 2 && len(name) > 2 && st.name[2] == "global" && name[2] != "global" { // some of Compute's setters leave it out
		name = slices.Insert(name, 2, "global")
	}
	if len(name) == length-1 { // a few methods take the id as a parameter
		for _, values := range e.query {
			if values[0] == st.name[length-1] {
				name = append(name, values[0])
			}
		}
	}
	if len(name) < length {
		return false
	}
	if !strings.Contains(st.name[length-1], ":") {
		name[length-1], _, _ = strings.Cut(name[length-1], ":")
	}
	return samePath(name[:length], st.name)
}

func (st *story) everRead(e *exchange) bool {
	return slices.ContainsFunc(st.subject.log, func(other *exchange) bool {
		return other != e &&
			(samePath(other.name(), e.name()) || strings.Contains(other.body.String()+other.reply.String(), e.segments[len(e.segments)-1]))
	})
}

// fillReads lets a write's reply stand for the read that the client did not make.
func (st *story) fillReads() error {
	for i, r := range st.rounds {
		last := r.writes[len(r.writes)-1]
		switch m := st.subject.method(last.method); {
		case r.reads != nil:
		case m.Response == st.subject.resource.Object:
			r.reads = []*exchange{{status: http.StatusOK, reply: last.reply}}
		case len(last.outcome.Get("response").Fields()) > 1:
			r.reads = []*exchange{{status: http.StatusOK, reply: last.outcome.Get("response").With(value.Keys("@type"), value.Value{})}}
		case i > 0:
			st.rounds = st.rounds[:i]
			return nil
		case len(st.rounds) > 1 && st.rounds[1].reads != nil: // more calls finished the create
			r.writes, r.reads = append(r.writes, st.rounds[1].writes...), st.rounds[1].reads
			st.rounds = slices.Delete(st.rounds, 1, 2)
			return st.fillReads()
		default:
			return fmt.Errorf("the log never shows the new %s", st.subject.resource.Name)
		}
	}
	return nil
}

// findName returns the path by which the log reads the subject.
func (st *story) findName() []string {
	rest, created := st.subject.resource.REST, st.rounds[0].writes[0]
	get, given := st.subject.method(rest.Get), lastSegment(st.inputs.At(st.subject.idPath()).Text())
	ids := []string{given}
	for _, v := range []value.Value{created.outcome.Get("response"), created.outcome, created.outcome.Get("metadata")} {
		for _, path := range []string{cmp.Or(rest.IDField, "name"), "targetLink", "targetId", "target", "id"} {
			ids = append(ids, lastSegment(v.At(dotted(path)).Text()))
		}
	}
	var first []string
	for _, e := range st.subject.log[st.subject.created+1:] {
		vars, ok := st.subject.match(rest.SelfPath, get, e)
		if !ok || !e.succeeded() || !st.isInPlace(vars) || e.verb != get.Verb && e.verb != http.MethodDelete {
			continue
		}
		if id := vars[ownID]; slices.Contains(ids, id) || given != "" && strings.HasPrefix(id, given+"@") {
			return e.name()
		} else if first == nil {
			first = e.name()
		}
	}
	if first != nil {
		return first
	}
	vars := resname.Vars{ownID: cmp.Or(ids...)}
	for name, input := range st.inputs {
		vars[name] = input.Text()
	}
	_, self := resname.ParseTemplate(st.subject.api.ServicePath + rest.SelfPath).Split()
	first, _ = self.Fill(vars)
	return first
}

func (st *story) isInPlace(vars resname.Vars) bool {
	for name, text := range st.subject.place {
		if other, ok := vars[name]; ok && name != ownID && text != "-" && !samePath([]string{name + "s", text}, []string{name + "s", other}) {
			return false
		}
	}
	return true
}

func lastSegment(text string) string { return text[strings.LastIndexByte(text, '/')+1:] }
