package recording

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// server answers the provider from a story.
type server struct {
	*story
	read *exchange // the answer to a read of the subject
	// ahead holds the rounds that the provider's writes may belong to, in order.
	ahead []*round
	// early is how many writes are still to leave reads as they are.
	early      int
	reached    *round
	calls      []call
	complaints []error
}

// call is one of the provider's writes, and the recorded ones of the same method.
type call struct {
	*exchange
	method string
	twins  []*write
}

func (s *server) expect(early int, rounds ...*round) {
	s.ahead, s.early, s.calls, s.complaints = rounds, early, nil, nil
}

// RoundTrip implements http.RoundTripper.
func (s *server) RoundTrip(req *http.Request) (*http.Response, error) {
	e, err := newExchange(req.Method, req.URL.String())
	if err != nil {
		return nil, err
	}
	if req.Body != nil {
		defer req.Body.Close()
		data, _ := io.ReadAll(req.Body) // it is in memory
		e.body, err = decode(data)
		if err != nil {
			return nil, err
		}
	}
	status, reply := s.answer(e)
	if reply.IsNull() {
		reply = value.Object{}.Value()
	}
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(reply.JSON()))}, nil
}

func (s *server) answer(e *exchange) (int, value.Value) {
	rest, name := s.subject.resource.REST, e.name()
	switch {
	case e.verb == s.subject.method(rest.Get).Verb && mayBePath(name, s.name):
		if s.read == nil {
			return http.StatusNotFound, value.Object{}.With(value.Keys("error", "code"), value.Int(http.StatusNotFound)).Value()
		}
		return s.read.status, s.subject.plain(s.read.reply, s.subject.resource.Object)
	case e.verb != http.MethodGet:
		return s.answerWrite(e)
	case len(name) == 2 && name[0] == "projects":
		return s.answerProject(name)
	case operationName(e) != nil && len(s.calls) > 0:
		return s.answerPoll(e)
	case rest.List != "" && s.subject.methodOf(e) == rest.List:
		return http.StatusOK, value.Value{}
	}
	return s.complain("the provider sent %s, but the log reads %s", e, &exchange{verb: "it", segments: s.name})
}

func (s *server) complain(format string, args ...any) (int, value.Value) {
	s.complaints = append(s.complaints, fmt.Errorf(format, args...))
	return http.StatusTeapot, value.Value{}
}

func (s *server) answerProject(name []string) (int, value.Value) {
	for _, e := range s.subject.log {
		if e.succeeded() && slices.Equal(e.name(), name) && !e.reply.Get("projectNumber").IsNull() {
			return e.status, e.reply
		}
	}
	// The scrubber gives the same placeholder to the number of each project.
	return http.StatusOK, value.Object{"projectNumber": value.String(projectNumber)}.Value()
}

func (s *server) answerWrite(e *exchange) (int, value.Value) {
	c := call{exchange: e, method: s.subject.methodOf(e)}
	var recorded []*write
	for i, r := range s.ahead {
		recorded = append(recorded, r.writes...)
		c.twins = s.twins(c, r)
		if c.twins == nil {
			continue
		}
		s.calls, s.reached, s.ahead = append(s.calls, c), r, s.ahead[i:]
		if s.early--; s.early < 0 {
			s.read = nil
			if r == s.delete {
				s.read = s.afterDelete()
			} else {
				s.read = r.reads[0]
			}
		}
		return c.twins[0].status, s.subject.plain(c.twins[0].reply, s.subject.method(c.twins[0].method).Response)
	}
	return s.complain("the provider sent %s, but the log has %s", e, recorded)
}

// twins returns the writes of a round that have a call's verb and path.
func (s *server) twins(c call, r *round) (twins []*write) {
	for _, w := range r.writes {
		if w.verb == c.verb && mayBePath(w.name(), c.name()) {
			twins = append(twins, w)
		}
	}
	for _, w := range r.writes {
		if twins == nil && s.subject.isGeneral(w.method) && s.subject.isGeneral(c.method) && mayBePath(w.name(), c.name()) {
			twins = append(twins, w)
		}
	}
	return twins
}

func (s *server) answerPoll(e *exchange) (int, value.Value) {
	w := s.calls[len(s.calls)-1].twins[0]
	if len(w.polls) > 0 && !mayBePath(operationName(w.polls[0]), e.name()) {
		return s.complain("the provider polled %s, but the log has %s", e, w.polls[0])
	}
	m := s.subject.method(w.method)
	operation := s.subject.plain(w.outcome, m.Response)
	switch {
	case finished(operation):
	case cmp.Or(m.Operation, schema.LongRunning) == schema.LongRunning:
		operation = operation.With(value.Keys("done"), value.Bool(true))
	default:
		operation = operation.With(value.Keys("status"), value.String("DONE"))
	}
	return http.StatusOK, operation
}
