package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/resname"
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
	*attempt
	create, list transport.Request
	// recognise reports whether a new name is of this create, and is nil if nothing can tell.
	recognise func(ctx context.Context, name string) (bool, error)
}

// run returns the reply to the create. If that was lost it has the name alone.
func (m mint) run(ctx context.Context) (value.Object, error) {
	progress := m.mutation.Progress.Clone()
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
		if err := m.save(ctx, progress); err != nil {
			return nil, err
		}
	}
	for {
		if m.unsure {
			if name, err := m.find(ctx, texts(progress[progressKnown])); name != "" || err != nil {
				return value.Object{"name": value.String(name)}, err
			}
		}
		reply, err := m.send(ctx, m.create)
		if err == nil {
			m.unsure = true // until it is in state
			progress[progressReply] = google.MarkSecrets(m.api, m.resource, reply.Fields()).Value()
			return progress[progressReply].Fields(), m.save(ctx, progress)
		}
		if transport.Transient(err) || transport.Unsure(err) || transport.Stale(err) {
			err = m.backoff.After(ctx, err)
		}
		if err == nil {
			continue
		}
		if !m.unsure || !m.isFinal(ctx, err) {
			return nil, err
		}
		if name, unknown := m.find(ctx, texts(progress[progressKnown])); name != "" || unknown != nil {
			return value.Object{"name": value.String(name)}, unknown
		}
		return nil, refusal{err}
	}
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
		if ours && m.recognise != nil {
			if ours, err = m.recognise(ctx, name); mayBeEarly(err) {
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
	case len(candidates) == 1 && m.recognise != nil:
		return candidates[0], nil
	}
	return "", &provider.AmbiguousError{Candidates: candidates}
}

// names lists the collection that the create adds to. One that does not exist is empty.
func (m mint) names(ctx context.Context) (names []string, err error) {
	pages, err := m.host.Pages(ctx, m.list)
	if transport.Code(err) == http.StatusNotFound { // one such answer may be false
		pages, err = m.host.Pages(ctx, m.list)
	}
	for _, item := range listedItems(pages) {
		if name := item.Get("name").Text(); name != "" {
			names = append(names, name)
		}
	}
	if err != nil && transport.Code(err) != http.StatusNotFound {
		return names, google.Advise(err)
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
func (a *attempt) minted(ctx context.Context, m mint, parent resname.Name) (value.Object, error) {
	release, err := a.host.Client().Limits.Acquire(ctx, "mint "+parent.Identity(), 1, nil)
	if err != nil {
		return nil, err
	}
	defer release()
	m.attempt, m.list = a, a.request(a.rest.List, member(a.self, parent, "-"))
	return m.run(ctx)
}

// member returns the name of a child of parent.
func member(self resname.Template, parent resname.Name, id string) resname.Name {
	parent.Segments = slices.Concat(parent.Segments, []string{self[len(self)-2].Literal, id})
	return parent
}

// appeared reads a new object, allowing for reads that lag.
func (a *attempt) appeared(ctx context.Context, read func() (*provider.Object, error)) (*provider.Object, error) {
	for pace := a.host.Polling(accountLag); ; {
		if object, err := read(); object != nil {
			return object, nil
		} else if err != nil && (pace.Spent() || !errors.Is(err, google.ErrContradicted)) {
			return nil, fmt.Errorf("it was created, but cannot be read back: %w", err)
		}
		if pace.Spent() {
			return nil, refusal{errors.New("it was created, and has been deleted since")}
		}
		a.mutation.Tracker.Status("waiting for it to become readable")
		if err := pace.Pause(ctx); err != nil {
			return nil, err
		}
	}
}
