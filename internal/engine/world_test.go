package engine_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// The fake cloud's errors.
var (
	errInjected = errors.New("injected")
	errMissing  = errors.New("missing reference")
)

// thing is an object in the fake cloud. Of its inputs, name, zone, shape, pin and base
// force a replacement; ref and base name things that must exist and cannot then be deleted,
// and it lives inside its base. It holds data if vault is true.
type thing struct {
	uid    string
	inputs value.Object
	// requestID is that of its create, and lastUpdate that of its latest update.
	requestID, lastUpdate string
	// ticket changes with each write. Whoever writes must show it, and no read gives it.
	ticket int64
	broken bool
	// stalled is set when an update stored its values and then failed. No read shows that.
	stalled bool
}

func (t thing) uses() (ids []string) {
	for _, field := range []string{"ref", "base"} {
		if v := t.inputs[field]; v.Kind() == value.KindString {
			ids = append(ids, v.Text())
		}
	}
	return ids
}

// moment is all that would survive a crash at one instant.
type moment struct {
	stored *state.Snapshot // nil before the stack exists
	things map[string]thing
	// kept holds the things that RetainOnDelete allows to outlive their records.
	kept map[string]bool
	uids int
	// anonymous is set for a cloud that keeps no request ids.
	anonymous bool
}

func (m moment) clone() moment {
	if m.stored != nil {
		m.stored = m.stored.Clone()
	}
	m.things, m.kept = maps.Clone(m.things), maps.Clone(m.kept)
	return m
}

type fault string

const (
	noFault     fault = ""
	rejected    fault = "rejected"
	halfDone    fault = "half done"
	lostReply   fault = "lost reply"
	lostRequest fault = "lost request"
	stalls      fault = "stalls"
	// Someone else edits the thing during the write: before it is answered, or just after.
	editedBefore fault = "edited before the answer"
	editedAfter  fault = "edited after the answer"
)

type call struct {
	op  state.Op
	urn urn.URN
}

// world is a cloud and a state store under one lock, so that it can tell what a
// crash would leave at every instant, and whether the engine breaks a promise.
type world struct {
	mu sync.Mutex
	moment
	faults   []fault // for the next mutations, in order
	diskLeft int     // appends until the disk is full; negative for no limit
	// zone is the environment's default.
	zone string
	// notFound holds, by id, how many more reads will wrongly miss a thing.
	notFound map[string]int
	// unsettled is how many more recoveries will fail.
	unsettled int

	// keepsMarks is set for a cloud that keeps the contract in full.
	keepsMarks bool

	recording  bool
	moments    []moment
	calls      []call
	appends    int
	reads      int
	violations []string
	// hook, if set, runs outside the lock before each mutation.
	hook func(context.Context, call) error
}

func newWorld(m moment) *world {
	if m.things == nil {
		m.things, m.kept = map[string]thing{}, map[string]bool{}
	}
	return &world{moment: m.clone(), diskLeft: -1, zone: "a", notFound: map[string]int{}}
}

func (w *world) changed() {
	if w.recording {
		w.moments = append(w.moments, w.clone())
	}
}

func (w *world) violate(format string, args ...any) {
	w.violations = append(w.violations, fmt.Sprintf(format, args...))
}

// owns reports whether a record's very object is in the cloud.
func (m moment) owns(r *state.Record) bool {
	return r.Exists() && m.things[r.Object.ID].uid == r.Object.Outputs["uid"].Text()
}

// store is the world as a state.Store and its Writer.
type store struct {
	state.Store
	*world
	// unchecked skips the invariants, whose cost is linear in the state.
	unchecked bool
}

func (s store) Load(context.Context, string) (*state.Snapshot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stored == nil {
		return nil, state.ErrNoStack
	}
	return s.stored.Clone(), nil
}

func (s store) TryLock(context.Context, string, state.Holder) (state.Writer, error) { return s, nil }
func (s store) Drop(context.Context) error                                          { return errors.ErrUnsupported }
func (s store) Unlock() error                                                       { return nil }

func (s store) Append(_ context.Context, entries ...state.Entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.diskLeft == 0 {
		return fmt.Errorf("%w: the disk is full", errInjected)
	}
	s.diskLeft--
	s.appends++
	for _, entry := range entries {
		if s.stored == nil {
			s.stored = state.NewSnapshot()
		}
		s.stored.Apply(entry)
		for _, r := range entry.Put {
			if s.owns(r) {
				s.kept[r.Object.ID] = r.Retain
			}
		}
		if !s.unchecked {
			if err := errors.Join(entry.Storable(), s.stored.Check()); err != nil {
				s.violate("after entry %d: %v", s.stored.Serial, err)
			}
		}
		s.changed()
	}
	return nil
}

// cloud is the world as a provider.
type cloud struct {
	provider.InProcess
	*world
	zone value.Value
}

func (w *world) factory(_ context.Context, config provider.Config) (provider.Provider, error) {
	zone := config.Settings["zone"]
	if zone.IsNull() {
		zone = value.String(w.zone)
	}
	return cloud{world: w, zone: zone}, nil
}

func describe(inputs value.Object) provider.Object {
	object := provider.Object{Inputs: inputs}
	if !inputs["name"].IsUnknown() && !inputs["zone"].IsUnknown() {
		object.ID = inputs["zone"].Text() + "/" + inputs["name"].Text()
		object.Identity = object.ID
	}
	for _, id := range (thing{inputs: inputs}).uses() {
		object.Needs = append(object.Needs, provider.Need{Identity: id, Bound: true})
	}
	return object
}

func (t thing) object(like *provider.Object) *provider.Object {
	object := describe(t.inputs)
	object.Outputs = t.inputs.With(value.Keys("uid"), value.String(t.uid)).With(value.Keys("id"), value.String(object.ID))
	object.Private = value.Object{"ticket": value.Int(t.ticket)}
	object.AutoNamed = like != nil && like.AutoNamed
	if t.broken {
		object.Problem = "it is broken"
	}
	return &object
}

func (c cloud) Check(_ context.Context, req provider.CheckRequest) (provider.Checked, error) {
	inputs := req.Inputs.With(value.Keys("zone"), c.zone)
	auto := inputs["name"].IsNull()
	switch {
	case auto && req.Old != nil && req.Old.AutoNamed:
		inputs["name"] = req.Old.Inputs["name"]
	case auto:
		inputs["name"] = value.String(req.URN.Name() + "-" + req.Suffix)
	}
	checked := provider.Checked{Object: describe(inputs)}
	checked.AutoNamed = auto
	if req.Old != nil {
		checked.Defaults = provider.Defaults{"zone": req.Old.Inputs["zone"].Text()}
	}
	return checked, nil
}

func (c cloud) Plan(_ context.Context, req provider.PlanRequest) (plan provider.Plan, err error) {
	if req.New == nil {
		if req.Old.Inputs["vault"].Bool() {
			plan.Destroys = provider.OwnData
		}
		return plan, nil
	}
	if req.Old != nil {
		for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
			replaces := slices.Contains([]string{"name", "zone", "shape", "pin", "base"}, change.Path.Top())
			plan.Changes = append(plan.Changes, provider.Change{Change: change, Replace: replaces})
		}
		if !req.InPlace(plan.Changes) {
			return plan, nil
		}
	}
	return c.predict(req, plan)
}

func (c cloud) Containers(stored provider.Stored) []string {
	if base := stored.Object.Inputs["base"]; !base.IsNull() {
		return []string{base.Text()}
	}
	return nil
}

func (c cloud) predict(req provider.PlanRequest, plan provider.Plan) (provider.Plan, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	plan.Outputs, plan.Missing = value.Object{}, map[string]error{}
	if req.New.ID != "" {
		plan.Outputs["id"] = value.String(req.New.ID)
	}
	if _, taken := c.things[req.New.ID]; taken && req.Old == nil && !req.Vacating && req.Effort == provider.Thorough {
		return plan, &provider.ExistsError{ID: req.New.ID}
	}
	for _, need := range req.New.Needs {
		if _, exists := c.things[need.Identity]; !exists {
			plan.Missing[need.Identity] = fmt.Errorf("%w %s", errMissing, need.Identity)
		}
	}
	if req.Old != nil {
		plan.Outputs["uid"] = req.Old.Outputs["uid"]
	}
	return plan, nil
}

func (c cloud) Read(_ context.Context, stored provider.Stored) (*provider.Object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reads++
	t, exists := c.things[stored.Object.ID]
	if c.misses(stored.Object.ID) || !exists || t.uid != stored.Object.Outputs["uid"].Text() {
		return nil, nil
	}
	object := t.object(&stored.Object)
	object.Private = stored.Object.Private
	return object, nil
}

func (w *world) misses(id string) bool {
	w.notFound[id]--
	return w.notFound[id] >= 0
}

func (c cloud) Lookup(_ context.Context, req provider.LookupRequest) (*provider.Object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t, exists := c.things[req.ID]; !c.misses(req.ID) && exists {
		return t.object(nil), nil
	}
	return nil, nil
}

// mutate checks that the intent is on disk, and runs do unless a fault prevents it.
func (c cloud) mutate(ctx context.Context, op state.Op, m provider.Mutation,
	do func(*state.Intent, fault) (provider.Object, error),
) (provider.Object, error) {
	if c.hook != nil {
		if err := c.hook(ctx, call{op, m.URN}); err != nil {
			return provider.Object{}, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, call{op, m.URN})
	intent := &state.Intent{}
	for _, open := range c.stored.Intents {
		if open.RequestID == m.RequestID {
			intent = open
		}
	}
	if intent.Op != op {
		c.violate("%s of %s has no intent on disk", op, m.URN)
	}
	f := noFault
	if len(c.faults) > 0 {
		f, c.faults = c.faults[0], c.faults[1:]
	}
	switch f {
	case rejected:
		return provider.Object{}, provider.Failed(fmt.Errorf("%w: rejected", errInjected), nil)
	case lostRequest:
		return provider.Object{}, fmt.Errorf("%w: lost request", errInjected)
	}
	if m.Old != nil {
		if ticket, _ := m.Old.Private["ticket"].Int(); ticket != c.things[m.Old.ID].ticket {
			c.violate("%s of %s has stale private data", op, m.URN)
		}
	}
	object, err := do(intent, f)
	if err == nil && op != state.Delete && (f == editedBefore || f == editedAfter) {
		if edited := c.edit(object.ID); f == editedBefore {
			object = *edited.object(m.New)
		}
	}
	c.changed()
	switch {
	case err != nil:
		return object, provider.Failed(err, nil)
	case f == lostReply:
		return provider.Object{}, fmt.Errorf("%w: lost reply", errInjected)
	case object.Problem != "" || c.things[object.ID].stalled:
		return provider.Object{}, provider.Failed(fmt.Errorf("%w: half done", errInjected), &object)
	}
	return object, nil
}

// edit changes a thing as someone else would.
func (w *world) edit(id string) thing {
	t := w.things[id]
	t.inputs = t.inputs.With(value.Keys("size"), value.Int(99))
	w.things[id] = t
	return t
}

// asStored drops the marks of secrecy, as a careless provider would, so that the engine must restore them.
func (w *world) asStored(inputs value.Object) value.Object {
	if w.keepsMarks {
		return inputs
	}
	return inputs.Value().Reveal().Fields()
}

func (c cloud) put(t thing, m provider.Mutation) (provider.Object, error) {
	for _, id := range t.uses() {
		if _, exists := c.things[id]; !exists {
			return provider.Object{}, fmt.Errorf("%w %s", errMissing, id)
		}
	}
	t.ticket++
	c.things[m.New.ID] = t
	return *t.object(m.New), nil
}

func (c cloud) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return c.mutate(ctx, state.Create, m, func(_ *state.Intent, f fault) (provider.Object, error) {
		if _, taken := c.things[m.New.ID]; taken {
			return provider.Object{}, &provider.ExistsError{ID: m.New.ID}
		}
		c.uids++
		return c.put(thing{uid: fmt.Sprint("u", c.uids), inputs: c.asStored(m.New.Inputs), requestID: m.RequestID, broken: f == halfDone}, m)
	})
}

func (c cloud) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return c.mutate(ctx, state.Update, m, func(_ *state.Intent, f fault) (provider.Object, error) {
		t := c.things[m.Old.ID]
		if t.uid != m.Old.Outputs["uid"].Text() || m.Old.ID != m.New.ID {
			c.violate("%s updates an object that is not its own", m.URN)
		}
		t.inputs, t.broken = c.asStored(m.New.Inputs), f == halfDone
		t.lastUpdate, t.stalled = m.RequestID, f == stalls && !c.anonymous
		return c.put(t, m)
	})
}

func (c cloud) Delete(ctx context.Context, m provider.Mutation) error {
	_, err := c.mutate(ctx, state.Delete, m, func(intent *state.Intent, _ fault) (provider.Object, error) {
		id, r := m.Old.ID, c.stored.Records[intent.Key]
		if c.things[id].uid != m.Old.Outputs["uid"].Text() || r != nil && (r.Protect || r.Retain) {
			c.violate("%s deletes an object that is protected, retained or not its own", m.URN)
		}
		if user := c.userOf(id); user != "" {
			c.violate("%s is deleted while %s uses it", id, user)
		}
		delete(c.things, id)
		return provider.Object{}, nil
	})
	return err
}

// userOf returns a managed thing that uses id, unless the two use each other, in
// which case no order is right.
func (w *world) userOf(id string) string {
	for user, t := range w.things {
		if slices.Contains(t.uses(), id) && !w.kept[user] && !w.leadsTo(id, user, len(w.things)) {
			return user
		}
	}
	return ""
}

func (w *world) leadsTo(from, to string, steps int) bool {
	onward := func(next string) bool { return w.leadsTo(next, to, steps-1) }
	return from == to || steps > 0 && slices.ContainsFunc(w.things[from].uses(), onward)
}

func (c cloud) Recover(_ context.Context, m provider.Mutation) (*provider.Object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unsettled--; c.unsettled >= 0 {
		return nil, fmt.Errorf("%w: no answer", errInjected)
	}
	if m.Old != nil {
		t, exists := c.things[m.Old.ID]
		switch {
		case !exists || t.uid != m.Old.Outputs["uid"].Text():
			return nil, nil
		case t.stalled && t.lastUpdate == m.RequestID:
			return nil, provider.Failed(fmt.Errorf("%w: half done", errInjected), t.object(m.Old))
		}
		return t.object(m.Old), nil
	}
	t, exists := c.things[m.New.ID]
	switch {
	case exists && c.anonymous:
		return nil, &provider.AmbiguousError{Candidates: []string{m.New.ID}}
	case t.requestID == m.RequestID:
		return t.object(m.New), nil
	}
	return nil, nil
}
