package recording

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// compareCreate checks the host, the parameters and the body. The server has checked the verb and the path.
func (st *story) compareCreate(c call) error {
	recorded, m := c.twins[0], st.subject.method(c.method)
	var problems []error
	if !mayBeSameHost(c.host, recorded.host) {
		problems = append(problems, fmt.Errorf("the create went to %s, but the log's to %s", c.host, recorded.host))
	}
	ours, theirs := st.parameters(c.exchange), st.parameters(recorded.exchange)
	if id := st.subject.resource.REST.IDArg; !theirs.Has(id) && ours.Get(id) == st.inputs[id].Text() {
		ours.Del(id)
	}
	if ours.Encode() != theirs.Encode() {
		problems = append(problems, fmt.Errorf("the create has the parameters %q, but the log has %q", ours.Encode(), theirs.Encode()))
	}
	sent, want := st.subject.writable(c.body, m.Request), st.subject.writable(recorded.body, m.Request)
	for _, change := range value.Diff(want.Fields().Clone().Value(), sent.Fields().Clone().Value()) {
		path := change.Path
		if len(path) > 1 && path.Top() == st.subject.resource.REST.Wrapper {
			path = path[1:]
		}
		isID := st.subject.idPath().Covers(path) && st.subject.place[ownID] == "" && !change.Old.IsNull()
		repeats := st.subject.isAddress(path) && (!isID && (change.Old.IsNull() || change.New.IsNull()) || within(change.New, change.Old))
		if !repeats && !isStamp(path, change) && (len(change.Old.Fields()) > 0 || change.Old.Kind() != value.KindObject || len(change.Path) > 1) {
			problems = append(problems, fmt.Errorf("the create has %s as %s, but the log has %s", change.Path, change.New, change.Old))
		}
	}
	return errors.Join(problems...)
}

// parameters returns the query of a create as Discovery spells it.
func (st *story) parameters(e *exchange) url.Values {
	query := maps.Clone(e.query)
	for name, values := range query {
		if isClientParameter(name, values[0]) {
			delete(query, name)
		} else if arg := st.subject.argument(name); arg != nil && arg.Type.Elem == nil {
			query.Set(name, st.subject.parameter(values, arg).Text())
		}
	}
	return query
}

// compareUpdate checks the masks and the bodies of the calls that made a revision.
func (st *story) compareUpdate(calls []call, rev *revision) error {
	var problems []error
	var general []call
	changed := rev.changed
	for _, c := range calls {
		if _, carries := st.subject.resourceIn(c.method, c.body); carries {
			general = append(general, c)
		} else {
			problems = append(problems, st.compareSetter(c))
		}
	}
	if len(general) == len(calls) {
		for _, path := range changed {
			problems = append(problems, st.compareField(general, path, rev.inputs.At(path)))
		}
		return errors.Join(problems...)
	}
	for _, path := range changed { // the rest went by setters
		if slices.ContainsFunc(general, func(c call) bool {
			v, _ := st.subject.resourceIn(c.method, c.body)
			return within(rev.inputs.At(path), v.At(path)) && !v.At(path).IsNull()
		}) {
			problems = append(problems, st.compareField(general, path, rev.inputs.At(path)))
		}
	}
	return errors.Join(problems...)
}

// compareField checks that some call of the general update changes a field as the log's does.
func (st *story) compareField(calls []call, path value.Path, want value.Value) (problem error) {
	for _, c := range calls {
		sent, _ := st.subject.resourceIn(c.method, c.body)
		ours := st.subject.maskOf(c.method, c.exchange)
		var theirs []*mask
		for _, w := range c.twins {
			if m := st.subject.maskOf(w.method, w.exchange); m != nil && w.method == c.method {
				theirs = append(theirs, m)
			}
		}
		switch {
		case !within(want, sent.At(path)):
			problem = fmt.Errorf("the update has %s as %s, but the log has %s", path, sent.At(path), want)
		case ours != nil && !ours.covers(path):
			problem = fmt.Errorf("the update's mask %q leaves out %s", ours.paths, path)
		case theirs == nil:
			return nil
		case ours == nil || ours.place != theirs[0].place:
			problem = fmt.Errorf("the update lacks the mask %s, which the log has", theirs[0].place)
		case len(theirs) == len(c.twins) && !slices.ContainsFunc(theirs, func(m *mask) bool { return m.covers(path) }):
			problem = fmt.Errorf("the update's mask holds %s, but the log's is %q", path, theirs[0].paths)
		default:
			return nil
		}
	}
	return problem
}

// compareSetter checks that each field and parameter that a call shares with a
// recorded one has the recorded value, and that it lacks no lock.
func (st *story) compareSetter(c call) (problem error) {
	m := st.subject.method(c.method)
	sent := st.subject.writable(c.body, m.Request)
	for _, w := range c.twins {
		problem = nil
		want := st.subject.writable(w.body, m.Request)
		leaves(nil, sent, func(path value.Path, v value.Value) {
			if want.At(path).IsNull() && st.echoesRead(path, v) {
				return
			}
			if recorded := want.At(path); departsFrom(want, path, v) {
				problem = fmt.Errorf("%s has %s as %s, but the log has %s", c.method, path, v, recorded)
			}
		})
		for name, values := range w.query {
			if got := c.query.Get(name); got != values[0] && got != "" && !isClientParameter(name, values[0]) && !strings.HasSuffix(name, "Mask") {
				problem = fmt.Errorf("%s has the parameter %s=%s, but the log has %s", c.method, name, got, values[0])
			}
		}
		for name, lock := range w.body.Fields() {
			if strings.HasSuffix(strings.ToLower(name), "fingerprint") && !lock.IsZero() && c.body.Get(name).IsNull() && st.everShows(name) {
				problem = fmt.Errorf("%s lacks %s, which the log has", c.method, name)
			}
		}
		if problem == nil {
			break
		}
	}
	return problem
}

// everShows reports whether the first read has a field, which the scrubber may have deleted.
func (st *story) everShows(name string) bool { return !st.rounds[0].reads[0].reply.Get(name).IsNull() }

// mayBeSameHost allows for the host that many APIs share, and for a recording made through a regional endpoint.
func mayBeSameHost(ours, recorded string) bool {
	isShared := strings.HasPrefix(ours, "www.") || strings.HasPrefix(recorded, "www.")
	return ours == recorded || isShared || strings.Contains(recorded, ".rep.")
}

// departsFrom reports whether a value that a setter sends at path contradicts the recorded body.
func departsFrom(body value.Value, path value.Path, sent value.Value) bool {
	recorded := body.At(path)
	if !within(sent, recorded) && !within(recorded, sent) {
		return true
	}
	// The recorded call has one field, and it is another.
	return recorded.IsNull() && len(path) == 1 && len(body.Fields()) == 1 && !sent.IsZero()
}
