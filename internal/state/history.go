package state

import (
	"time"

	"github.com/purlin-iac/purlin/internal/urn"
)

// Note is one line of history: a run's start, one change, or the run's end. It is
// written with the change that it tells of, so a killed run has its history too.
// It holds no values.
type Note struct {
	Time   time.Time `json:"time"`
	Start  *Holder   `json:"start,omitempty"`
	URN    urn.URN   `json:"urn,omitempty"`
	Action string    `json:"action,omitempty"`
	Fields []string  `json:"fields,omitempty"`
	Result string    `json:"result,omitempty"`
}

// Run is one command that changed a stack.
type Run struct {
	Number  int       `json:"number"`
	User    string    `json:"user"`
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	Result  string    `json:"result"` // succeeded, failed or unfinished
	Changes []Note    `json:"changes"`
}

// Runs groups notes into the runs that wrote them.
func Runs(notes []Note) []Run {
	var runs []Run
	for _, note := range notes {
		last := len(runs) - 1
		switch {
		case note.Start != nil:
			runs = append(runs, Run{Number: len(runs) + 1, User: note.Start.User, Command: note.Start.Command,
				Started: note.Start.Since, Result: "unfinished", Changes: []Note{}})
		case last < 0:
		case note.Result != "":
			runs[last].Ended, runs[last].Result = note.Time, note.Result
		default:
			runs[last].Changes = append(runs[last].Changes, note)
		}
	}
	return runs
}
