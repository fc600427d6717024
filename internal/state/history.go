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
	// Git comes with Start.
	Git Revision `json:"git,omitzero"`
}

// Revision is the git commit that a project was at. It is zero if there was none.
type Revision struct {
	Commit string `json:"commit"`
	// Dirty is set if the project had uncommitted changes, and Unchecked if git did not say in time.
	Dirty     bool `json:"dirty"`
	Unchecked bool `json:"unchecked,omitempty"`
}

func (r Revision) String() string {
	short := r.Commit[:min(len(r.Commit), 12)]
	switch {
	case r.Dirty:
		return short + " with uncommitted changes"
	case r.Unchecked:
		return short + ", not checked for uncommitted changes"
	}
	return short
}

// Run is one command that changed a stack.
type Run struct {
	Number  int       `json:"number"`
	User    string    `json:"user"`
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	Result  string    `json:"result"` // succeeded, failed or unfinished
	Git     Revision  `json:"git,omitzero"`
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
				Started: note.Start.Since, Result: "unfinished", Git: note.Git, Changes: []Note{}})
		case last < 0:
		case note.Result != "":
			runs[last].Ended, runs[last].Result = note.Time, note.Result
		default:
			runs[last].Changes = append(runs[last].Changes, note)
		}
	}
	return runs
}
