package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// The keys of a mint's progress.
const (
	progressKnown = "known" // the names that were there before
	progressReply = "reply"
)

// mint is a create that the server names, and that a repeat would duplicate.
type mint struct {
	kind         *apiType
	attempt      *rest.Attempt
	create, list transport.Request
	// recognize reports whether a new name is of this create, and is nil if nothing can tell.
	recognize func(ctx context.Context, name string) (bool, error)
}

// run returns the reply to the create. If that was lost it has the name alone.
func (m mint) run(ctx context.Context) (value.Object, error) {
	a, progress := m.attempt, m.attempt.Mutation.Progress.Clone()
	if reply := progress[progressReply]; !reply.IsNull() {
		return reply.Fields(), nil
	}
	if len(progress) == 0 {
		// Without the right to list, every member will be a candidate.
		known, err := m.names(ctx)
		if err != nil && !mayBeEarly(err) {
			return nil, err
		}
		progress[progressKnown] = textList(known)
		if err := a.Save(ctx, progress); err != nil {
			return nil, err
		}
	}
	var made value.Object
	lookForLost := func() error {
		name, err := m.find(ctx, texts(progress[progressKnown]))
		if name != "" {
			made = value.Object{m.kind.idField(): value.String(name)}
		}
		return a.InDoubt(err)
	}
	err := a.Run(ctx, rest.Call{
		Try: func() error {
			if a.Unsure {
				if err := lookForLost(); made != nil || err != nil {
					return err
				}
			}
			reply, err := a.Send(ctx, m.create)
			if err != nil {
				return err
			}
			a.Unsure = true // until it is in state
			made = model.MarkSecrets(m.kind.api, m.kind.resource, m.kind.objectIn(reply))
			progress[progressReply] = made.Value()
			return a.Save(ctx, progress)
		},
		Judge: func(failure error) rest.Verdict {
			return rest.Verdict{Retry: rest.Usual(failure).Retry || transport.Stale(failure)}
		},
		Settle: func(failure error) error {
			if err := lookForLost(); made != nil || err != nil {
				return err
			}
			return failure
		},
	})
	return made, err
}

// find returns what a create whose reply was lost made, or "" if it made nothing.
func (m mint) find(ctx context.Context, known []string) (string, error) {
	names, err := m.names(ctx)
	if transport.Refused(err) {
		return "", &provider.AmbiguousError{}
	} else if err != nil {
		return "", errors.New("the outcome of the create cannot be told: " + err.Error())
	}
	var candidates []string
	for _, name := range names {
		ours := !slices.Contains(known, name)
		if ours && m.recognize != nil {
			ours, err = m.recognize(ctx, name)
			if mayBeEarly(err) {
				return "", &provider.AmbiguousError{Candidates: slices.DeleteFunc(names, func(n string) bool { return slices.Contains(known, n) })}
			} else if err != nil {
				return "", err
			}
		}
		if ours {
			candidates = append(candidates, name)
		}
	}
	switch {
	case len(candidates) == 0:
		return "", nil
	case len(candidates) == 1 && m.recognize != nil:
		return candidates[0], nil
	}
	return "", &provider.AmbiguousError{Candidates: candidates}
}

// names lists the collection that the create adds to. One that does not exist is empty.
func (m mint) names(ctx context.Context) (names []string, err error) {
	pages, err := m.kind.host.Pages(ctx, m.list)
	if transport.Code(err) == http.StatusNotFound { // one such answer may be false
		pages, err = m.kind.host.Pages(ctx, m.list)
	}
	for _, item := range listedItems(pages) {
		if name := item.Get(m.kind.idField()).Text(); name != "" {
			names = append(names, name)
		}
	}
	if err != nil && transport.Code(err) != http.StatusNotFound {
		return names, rest.Advise(err)
	}
	return names, nil
}

func listedItems(pages []value.Value) (items []value.Value) {
	for _, page := range pages {
		for _, field := range page.Fields().Keys() {
			items = append(items, page.Get(field).Items()...)
		}
	}
	return items
}

// minted runs a create under parent, one at a time so that each can tell what it made.
func (k *apiType) minted(ctx context.Context, a *rest.Attempt, m mint, parent resname.Name) (value.Object, error) {
	release, err := k.host.Client().Limits.Acquire(ctx, "mint "+parent.Identity(), 1, nil)
	if err != nil {
		return nil, a.InDoubt(err)
	}
	defer release()
	m.kind, m.attempt, m.list = k, a, k.request(k.rest.List, member(k.self, parent, "-"))
	return m.run(ctx)
}

// member returns the name of a child of parent.
func member(self resname.Template, parent resname.Name, id string) resname.Name {
	parent.Segments = slices.Concat(parent.Segments, []string{self[len(self)-2].Literal, id})
	return parent
}

// appeared reads a new object, allowing for reads that lag.
func appeared(ctx context.Context, host rest.Host, a *rest.Attempt, read func() (*provider.Object, error)) (*provider.Object, error) {
	for pace := host.Polling(accountLag); ; {
		object, err := read()
		switch {
		case object != nil:
			return object, nil
		case transport.Refused(err):
			return nil, fmt.Errorf("it was created, but cannot be read back: %w", err)
		case err != nil && (pace.Spent() || !errors.Is(err, rest.ErrContradicted)):
			return nil, a.InDoubt(fmt.Errorf("it was created, but cannot be read back: %w", err))
		case pace.Spent():
			return nil, errors.New("it was created, and has been deleted since")
		}
		a.Status("waiting for it to become readable")
		if err := pace.Pause(ctx); err != nil {
			return nil, a.InDoubt(err)
		}
	}
}
