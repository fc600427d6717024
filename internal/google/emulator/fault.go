package emulator

import (
	"cmp"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// Always is a Fault's Count for every call until ClearFaults.
const Always = -1

// Fault makes some calls misbehave. Its effects can be combined.
type Fault struct {
	// Method is a method's id, whatever the version: compute.reservations.insert,
	// secretmanager.projects.secrets.patch. In it * stands for any text.
	Method string `json:"method"`
	Match  string `json:"match,omitempty"` // only calls whose path, query or body holds this text
	Skip   int    `json:"skip,omitempty"`  // how many such calls go through first
	Count  int    `json:"count,omitempty"` // how many are hit: one if zero, or Always

	// Status answers with an HTTP error, and nothing is written. Reason and Message
	// have defaults. A 409 with a Reason other than alreadyExists is ABORTED.
	Status     int           `json:"status,omitempty"`
	Reason     string        `json:"reason,omitempty"`
	Message    string        `json:"message,omitempty"`
	RetryAfter time.Duration `json:"retryAfter,omitempty"`

	// FailOperation puts that error (a 400 by default) into the operation, under HTTP
	// 200. Nothing is written unless KeepWrite is set, though a deployment always stays.
	FailOperation bool `json:"failOperation,omitempty"`
	KeepWrite     bool `json:"keepWrite,omitempty"`

	LoseReply   bool          `json:"loseReply,omitempty"` // the call takes effect, and its reply breaks off
	Delay       time.Duration `json:"delay,omitempty"`
	IgnoreField string        `json:"ignoreField,omitempty"` // a dotted path that the write leaves as it was

	// Edit is applied as by Server.Edit just before the call, to EditName or else to
	// the resource at the call's URL.
	Edit     map[string]any `json:"edit,omitempty"`
	EditName string         `json:"editName,omitempty"`
}

// Inject adds a fault. Of several that match a call, the oldest applies.
func (s *Server) Inject(f Fault) {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	f.Count = cmp.Or(f.Count, 1)
	s.faults.armed = append(s.faults.armed, f)
}

// Faults returns the faults that are not used up, so a test can tell that its own struck.
func (s *Server) Faults() []Fault {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	return append([]Fault{}, s.faults.armed...)
}

// ClearFaults removes every fault.
func (s *Server) ClearFaults() {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.armed = nil
}

type faults struct {
	mu    sync.Mutex
	armed []Fault
}

// take returns the fault for a call, or the zero one.
func (fs *faults) take(r Request) Fault {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for i := range fs.armed {
		f := &fs.armed[i]
		if named, _ := path.Match(f.Method, r.Method); !named || !strings.Contains(r.Path+"?"+r.Query.Encode()+" "+r.Body, f.Match) {
			continue
		}
		if f.Skip > 0 {
			f.Skip--
			continue
		}
		if f.Count > 0 {
			f.Count--
		}
		hit := *f
		if f.Count == 0 {
			fs.armed = append(fs.armed[:i], fs.armed[i+1:]...)
		}
		return hit
	}
	return Fault{}
}

func (f Fault) error() *wire.Error {
	e := wire.Errorf(cmp.Or(f.Status, http.StatusBadRequest), "%s", cmp.Or(f.Message, "The emulator was told to fail this call."))
	if e.HTTP == http.StatusConflict && f.Reason != "" && f.Reason != e.Reason {
		e.Status = "ABORTED"
	}
	e.Reason = cmp.Or(f.Reason, e.Reason)
	return e
}
