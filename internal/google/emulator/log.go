package emulator

import (
	"net/url"
	"sync"
)

// Request is one call that the emulator answered.
type Request struct {
	Method string     `json:"method"` // compute.reservations.insert; empty if the URL is no method's
	Verb   string     `json:"verb"`
	Path   string     `json:"path"` // /HOST/PATH
	Query  url.Values `json:"query,omitempty"`
	Body   string     `json:"body,omitempty"`
	Status int        `json:"status"`
	Lost   bool       `json:"lost,omitempty"` // a fault kept the reply from the client
}

// Requests returns the latest Options.LogSize calls, oldest first.
func (s *Server) Requests() []Request {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return append([]Request{}, s.log.entries...)
}

// ClearRequests empties the log.
func (s *Server) ClearRequests() {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	s.log.entries = nil
}

type requestLog struct {
	size    int
	mu      sync.Mutex
	entries []Request
}

func (l *requestLog) add(r Request) {
	const maxLoggedBody = 1 << 20
	if l.size <= 0 {
		return
	}
	if len(r.Body) > maxLoggedBody {
		r.Body = r.Body[:maxLoggedBody] + "…"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.entries) == l.size {
		l.entries = l.entries[1:]
	}
	l.entries = append(l.entries, r)
}
