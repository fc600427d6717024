package gcs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

const (
	// writeInterval is how long Cloud Storage wants between two writes to one name.
	writeInterval = time.Second
	parallelCalls = 32
)

// Options say where a store is and how to reach it.
type Options struct {
	// URL is gs://BUCKET[/PREFIX][?lease=DURATION].
	URL, Project string
	// Client adds the credentials. An error of its own that is a *diag.Error is final.
	Client *http.Client
	// Endpoint stands in for https://storage.googleapis.com.
	Endpoint string
	// Lease, if set, overrides the URL's.
	Lease time.Duration
}

// Store is a state.Store in a bucket.
type Store struct {
	bucket *bucket
	root   string // the project's folder, with a final slash
	lease  time.Duration

	mu      sync.Mutex
	writers map[*writer]bool
}

// Open checks the options. It sends no request.
func Open(_ context.Context, options Options) (*Store, error) {
	at, err := parseLocation(options.URL)
	if err != nil {
		return nil, err
	}
	if options.Project == "" || options.Client == nil {
		return nil, errors.New("a store in a bucket needs a project and a client; this is a bug in Purlin")
	}
	lease := cmp.Or(options.Lease, at.lease)
	endpoint := strings.TrimSuffix(cmp.Or(options.Endpoint, "https://storage.googleapis.com"), "/")
	return &Store{
		bucket: &bucket{client: options.Client, endpoint: endpoint, name: at.bucket, retryFor: min(2*lease, time.Minute)},
		root:   at.prefix + url.PathEscape(options.Project) + "/", lease: lease, writers: map[*writer]bool{},
	}, nil
}

// Close releases any lock that is still held.
func (s *Store) Close() (err error) {
	s.mu.Lock()
	writers := slices.Collect(maps.Keys(s.writers))
	s.mu.Unlock()
	for _, w := range writers {
		err = errors.Join(err, w.Unlock())
	}
	return err
}

// Stacks implements state.Store.
func (s *Store) Stacks(ctx context.Context) ([]string, error) {
	objects, err := s.bucket.list(ctx, s.root)
	if err != nil {
		return nil, s.explain("", err)
	}
	heads := map[string]object{}
	for _, o := range objects {
		if stack, slot := s.place(o); slot != 0 {
			heads[stack] = o
		}
	}
	var names []string
	for _, stack := range slices.Sorted(maps.Keys(heads)) {
		_, slot := s.place(heads[stack])
		head, err := parseLink(heads[stack], slot)
		if err != nil {
			return nil, s.explain(stack, err)
		}
		if head.Exists {
			names = append(names, stack)
		}
	}
	return names, nil
}

// Load implements state.Store.
func (s *Store) Load(ctx context.Context, stack string) (*state.Snapshot, error) {
	whole, err := s.readWhole(ctx, stack)
	if err != nil {
		return nil, err
	}
	if whole == nil {
		return nil, state.ErrNoStack
	}
	snapshot, err := whole.snapshot()
	if err != nil {
		return nil, s.explain(stack, damage{err})
	}
	return snapshot, nil
}

// History implements state.Store.
func (s *Store) History(ctx context.Context, stack string) ([]state.Note, error) {
	whole, err := s.readWhole(ctx, stack)
	if whole == nil {
		return nil, err
	}
	notes := make([]state.Note, len(whole.Notes))
	for i, data := range whole.Notes {
		if err := json.Unmarshal(data, &notes[i]); err != nil {
			return nil, s.explain(stack, damage{err})
		}
	}
	return notes, nil
}

func (s *Store) readWhole(ctx context.Context, stack string) (*change, error) {
	c, err := s.read(ctx, stack, func(*link) error { return nil })
	return c.merged(), s.explain(stack, err)
}

// read fetches a stack's chain, unless admit refuses its head. A missing object is
// damage only if a second listing has the same head, as then no compaction explains it.
func (s *Store) read(ctx context.Context, stack string, admit func(head *link) error) (chain, error) {
	var previous int64 // the head of the last listing
	for {
		links, err := s.list(ctx, stack)
		if err != nil {
			return nil, err
		}
		head := chain(links).head()
		if err := admit(head); err != nil {
			return nil, err
		}
		c, _, err := chainOf(links)
		if err == nil {
			err = s.fetch(ctx, c)
		}
		if err == nil {
			return c, nil
		}
		if _, gone := errors.AsType[missing](err); !gone {
			return nil, err
		}
		if head.Slot == previous {
			return nil, damage{err}
		}
		previous = head.Slot
	}
}

// list returns the objects of a stack's log, in ascending order.
func (s *Store) list(ctx context.Context, stack string) ([]*link, error) {
	objects, err := s.bucket.list(ctx, s.folder(stack))
	if err != nil {
		return nil, err
	}
	var links []*link
	for _, o := range objects {
		if _, slot := s.place(o); slot != 0 {
			l, err := parseLink(o, slot)
			if err != nil {
				return nil, err
			}
			links = append(links, l)
		}
	}
	return links, nil
}

func (s *Store) fetch(ctx context.Context, c chain) error {
	fetches, ctx := errgroup.WithContext(ctx)
	fetches.SetLimit(parallelCalls)
	for _, l := range c {
		if l.Bytes == 0 && l.object.Size == 0 {
			continue
		}
		fetches.Go(func() error {
			data, err := s.bucket.download(ctx, l.object)
			if statusOf(err) == http.StatusNotFound {
				return missing(l.Slot)
			} else if err != nil {
				return err
			}
			if err := l.decode(data); err != nil {
				return damage{fmt.Errorf("object %s: %w", slotName(l.Slot), err)}
			}
			return nil
		})
	}
	return fetches.Wait()
}

func (s *Store) folder(stack string) string { return s.root + stack + "/" }

// place returns an object's stack and slot, or slot zero if it is no part of a log.
func (s *Store) place(o object) (stack string, slot int64) {
	stack, name, _ := strings.Cut(strings.TrimPrefix(o.Name, s.root), "/")
	return stack, parseSlot(name)
}

// explain words a failure of the bucket, and passes on any other error.
func (s *Store) explain(stack string, err error) error {
	where := "gs://" + s.bucket.name + "/" + s.root + stack
	if fault, ok := errors.AsType[damage](err); ok {
		return state.Corrupt(where, fault.error)
	}
	failed, ok := errors.AsType[*callError](err)
	if !ok {
		return err
	}
	var next string
	switch failed.status {
	case http.StatusNotFound:
		return &diag.Error{
			Cause: fmt.Errorf("the bucket %q, which is to hold the state, does not exist", s.bucket.name),
			Next:  "check PURLIN_STATE, or state in purlin.yaml; to make the bucket, run `gcloud storage buckets create gs://" + s.bucket.name + "`",
		}
	case http.StatusUnauthorized:
		next = "run `gcloud auth application-default login`, or give a fresh GOOGLE_OAUTH_ACCESS_TOKEN"
	case http.StatusForbidden:
		next = "ask for a role on the bucket: roles/storage.objectViewer to preview, or roles/storage.objectUser to change a stack"
	default:
		next = "check the network, and PURLIN_GOOGLE_ENDPOINT or STORAGE_EMULATOR_HOST if set, and run the command again"
	}
	return &diag.Error{Cause: fmt.Errorf("the state in %s: %w", where, err), Next: next}
}
