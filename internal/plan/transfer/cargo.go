// Package transfer works out a move of resources from one stack to another: what goes,
// what each state becomes, and what stands in the way. It does no I/O. The order of
// the writes, which makes a move safe against a kill, is the engine's job.
package transfer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
)

// Side is one of the two stacks.
type Side struct {
	Name string
	*state.Snapshot
}

// Label returns PROJECT/STACK.
func (s Side) Label() string { return s.Project + "/" + s.Name }

// Cargo is what a move takes from its source.
type Cargo struct {
	// Records are all that the target needs, by key.
	Records []*state.Record

	source Side
	// leaves says of each of the Records whether the source gives it up. It keeps a provider that it may still need.
	leaves map[state.Key]bool
}

// Gather returns the chosen records with their children and providers.
func Gather(source Side, chosen []state.Key) *Cargo {
	c := &Cargo{source: source, leaves: map[state.Key]bool{}}
	records, children := source.Sorted(), map[state.Key][]state.Key{}
	for _, r := range records {
		children[r.Parent] = append(children[r.Parent], r.Key)
	}
	for queue := slices.Clone(chosen); len(queue) > 0; queue = queue[1:] {
		if key := queue[0]; !c.leaves[key] {
			c.leaves[key] = true
			queue = append(queue, children[key]...)
		}
	}
	for _, r := range records {
		if r.Provider == 0 {
			continue
		}
		userGoes, providerGoes := c.leaves[r.Key], c.leaves[r.Provider]
		if userGoes != providerGoes {
			c.leaves[r.Provider] = false
		}
	}
	c.Records = slices.DeleteFunc(records, func(r *state.Record) bool { return !c.has(r.Key) })
	return c
}

func (c *Cargo) has(key state.Key) bool {
	_, found := c.leaves[key]
	return found
}

// Check refuses a cargo that has no resource, a part of a chart, or a resource that an earlier run left half done.
func (c *Cargo) Check() error {
	if err := checkSettled(c.source); err != nil {
		return err
	}
	if !slices.ContainsFunc(c.Records, func(r *state.Record) bool { return r.Kind == goal.Managed }) {
		return &diag.Error{
			Cause: errors.New("that names no resource which the stack manages, so there is nothing to move"),
			Next:  "name the resources themselves; their providers go along",
		}
	}
	charts := map[state.Key]bool{}
	for _, r := range c.source.Records {
		if r.URN.Type() == goal.ChartRelease && r.Parent != 0 {
			charts[r.Parent] = true
		}
	}
	var problems []error
	for _, r := range c.Records {
		if charts[r.Parent] && !c.has(r.Parent) {
			chart := c.source.Records[r.Parent].URN
			problems = append(problems, &diag.Error{
				Resource: r.URN, Cause: fmt.Errorf("it is part of %s, which would make it again", chart.Label()),
				Next: "move the whole chart, or none of it",
			})
		}
		if r.Doomed || r.Gone {
			problems = append(problems, &diag.Error{
				Resource: r.URN, Cause: errors.New("its replacement has not finished"),
				Next: fmt.Sprintf("finish it with `purlin up --stack %s` first", c.source.Name),
			})
		}
	}
	return errors.Join(problems...)
}

func checkSettled(s Side) error {
	if open := s.OpenIntents(); len(open) > 0 {
		intent := open[0]
		return &diag.Error{
			Resource: s.Subject(intent).URN,
			Cause:    fmt.Errorf("an earlier run of stack %s did not finish its %s", s.Label(), intent.Op),
			Next:     fmt.Sprintf("settle it with `purlin refresh --stack %s` first", s.Name),
		}
	}
	return nil
}

// Departure returns the entry by which the source gives the cargo up, and remembers where it went.
func (c *Cargo) Departure(to string) state.Entry {
	meta := c.source.Meta
	meta.Departed = slices.Clone(meta.Departed)
	var keys []state.Key
	for _, r := range c.Records {
		if !c.leaves[r.Key] {
			continue
		}
		keys = append(keys, r.Key)
		meta.Departed = append(meta.Departed, state.Departure{URN: r.URN, Identity: r.Object.Identity, To: to})
	}
	entry := c.source.Forget(keys...)
	entry.Meta = &meta
	for i := range entry.Notes {
		entry.Notes[i].Action, entry.Notes[i].Fields = "move", []string{"to stack " + to}
	}
	return entry
}
