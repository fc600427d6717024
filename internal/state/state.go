// Package state is what Purlin remembers of a stack: its records, and the
// intents of calls whose outcome is not yet known. State changes only by journal
// entries, each of which leaves it valid. Stores keep entries durably and never
// see a secret in clear; settling intents is the engine's job.
package state

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Key identifies a record for as long as it lives, through renames. Edges use
// keys, so the old and the new copy of a replaced resource each keep their own.
// Zero is no record.
type Key int64

// Record is one resource. Records are shared, so change only a copy.
type Record struct {
	Key  Key       `json:"key"`
	URN  urn.URN   `json:"urn"`
	Kind goal.Kind `json:"kind"`
	// Object is the cloud object of a managed resource. A provider has its settings
	// in Inputs.
	Object provider.Object `json:"object,omitzero"`

	Parent       Key   `json:"parent,omitempty"`
	Provider     Key   `json:"provider,omitempty"`
	Dependencies []Key `json:"dependencies,omitempty"`

	Protect bool          `json:"protect,omitempty"`
	Retain  bool          `json:"retain,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	// Disposable is the program's standing consent to the loss of the object's data.
	Disposable bool `json:"disposable,omitempty"`
	// SecretOutputs names the outputs that the program wants kept secret.
	SecretOutputs []string `json:"secretOutputs,omitempty"`

	// Doomed marks a replaced copy that waits to be deleted.
	Doomed bool `json:"doomed,omitempty"`
	// Gone marks a resource that was deleted to make way, and not yet made again.
	Gone bool `json:"gone,omitempty"`
	// Renewed marks an object that was made on a request to replace it. It stays until that run has
	// finished, so that running it again does not replace the object twice.
	Renewed bool `json:"renewed,omitempty"`
	// FailedUpdate says why the last update failed after it had changed something. It stays until an update succeeds.
	FailedUpdate string `json:"failedUpdate,omitempty"`
	// ArrivedFrom is the PROJECT/STACK that the resource was moved from. It stays until the program declares the resource.
	ArrivedFrom string `json:"arrivedFrom,omitempty"`
	// Withheld names a provider's settings that are credentials, and so not stored.
	Withheld []string `json:"withheld,omitempty"`
	// Defaults are those of an explicit provider.
	Defaults provider.Defaults `json:"defaults,omitempty"`
}

// Edges returns the records that must outlive r. The result is shared, as r is.
func (r *Record) Edges() []Key {
	if r.Parent == 0 && r.Provider == 0 && !slices.Contains(r.Dependencies, 0) {
		return slices.Clip(r.Dependencies)
	}
	edges := append([]Key{r.Parent, r.Provider}, r.Dependencies...)
	return slices.DeleteFunc(edges, func(k Key) bool { return k == 0 })
}

// Concealed returns r with its SecretOutputs marked.
func (r *Record) Concealed() *Record {
	if len(r.SecretOutputs) == 0 || len(r.Object.Outputs) == 0 {
		return r
	}
	marked := *r
	marked.Object.Outputs = r.Object.Outputs.Clone()
	for _, name := range r.SecretOutputs {
		if output := r.Object.Outputs[name]; !output.IsNull() && !output.IsSecret() {
			marked.Object.Outputs[name] = output.Secret()
		}
	}
	return &marked
}

// Exists reports whether r stands for an object in a cloud.
func (r *Record) Exists() bool { return r.Kind == goal.Managed && !r.Gone }

// Op is a kind of mutation.
type Op string

// The kinds of mutation.
const (
	Create Op = "create"
	Update Op = "update"
	Delete Op = "delete"
)

// Intent is a mutation that may have started.
type Intent struct {
	Key       Key    `json:"key"` // the record that it writes
	Op        Op     `json:"op"`
	RequestID string `json:"requestId"`
	// Goal is the record as it should be after a create or an update.
	Goal *Record `json:"goal,omitempty"`
	// Replaces is the record that a create succeeds; it may be Key itself.
	Replaces Key `json:"replaces,omitempty"`
	// MakesWay is set on a delete after which the record stays, as Gone.
	MakesWay bool         `json:"makesWay,omitempty"`
	Progress value.Object `json:"progress,omitempty"`
	// Planned is what the provider's plan said of the mutation.
	Planned provider.Planned `json:"planned,omitzero"`
}

// Meta is what belongs to the stack as a whole.
type Meta struct {
	Project string `json:"project"`
	// Seed is random. It tells this stack from every other, and seeds automatic names.
	Seed string `json:"seed"`
	// Envelope is the encrypted key that seals this state's secrets.
	Envelope  string       `json:"envelope,omitempty"`
	Outputs   value.Object `json:"outputs,omitempty"`
	Migration *Migration   `json:"move,omitempty"`

	// Defaults are those of each package's default provider.
	Defaults map[string]provider.Defaults `json:"defaults,omitempty"`
	// Endpoints holds, by package, the server that has the stack's objects.
	Endpoints map[string]string `json:"endpoints,omitempty"`
	// SettingsFile is set once the stack has been applied with a settings file.
	SettingsFile bool `json:"settingsFile,omitempty"`
	// Twins are stacks in the same store that got the same objects when one's export was
	// imported as the other. Neither may delete what the other still manages.
	Twins []string `json:"twins,omitempty"`
	// Transfer is set while resources move from or to the stack.
	Transfer *Transfer `json:"transfer,omitempty"`
	// Departed holds what has moved to other stacks since the last whole apply.
	Departed []Departure `json:"departed,omitempty"`
}

// NewMeta returns the Meta of a new stack.
func NewMeta(project string) *Meta { return &Meta{Project: project, Seed: rand.Text()} }

// Snapshot is a stack's whole state.
type Snapshot struct {
	Meta
	// Serial counts the entries applied so far.
	Serial  int64
	Records map[Key]*Record
	Intents map[Key]*Intent
}

// NewSnapshot returns the state before any entry.
func NewSnapshot() *Snapshot {
	return &Snapshot{Records: map[Key]*Record{}, Intents: map[Key]*Intent{}}
}

// Clone returns a snapshot that later entries to s do not change.
func (s *Snapshot) Clone() *Snapshot {
	return &Snapshot{Meta: s.Meta, Serial: s.Serial, Records: maps.Clone(s.Records), Intents: maps.Clone(s.Intents)}
}

// IsEmpty reports whether the stack has no record, intent or output.
func (s *Snapshot) IsEmpty() bool { return len(s.Records)+len(s.Intents)+len(s.Outputs) == 0 }

// Sorted returns the records by key.
func (s *Snapshot) Sorted() []*Record { return byKey(s.Records) }

// OpenIntents returns the intents by key.
func (s *Snapshot) OpenIntents() []*Intent { return byKey(s.Intents) }

func byKey[T any](items map[Key]*T) []*T {
	type keyed struct {
		key  Key
		item *T
	}
	pairs := make([]keyed, 0, len(items))
	for key, item := range items {
		pairs = append(pairs, keyed{key, item})
	}
	slices.SortFunc(pairs, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	sorted := make([]*T, len(pairs))
	for i, pair := range pairs {
		sorted[i] = pair.item
	}
	return sorted
}

// Subject returns the record that an intent is about: its goal, or what it deletes.
func (s *Snapshot) Subject(intent *Intent) *Record {
	if intent.Goal != nil {
		return intent.Goal
	}
	return s.Records[intent.Key]
}

// Current returns the records that are not doomed, by URN.
func (s *Snapshot) Current() map[urn.URN]*Record {
	current := make(map[urn.URN]*Record, len(s.Records))
	for _, r := range s.Records {
		if !r.Doomed {
			current[r.URN] = r
		}
	}
	return current
}

// Dependents returns, for each record, those with an edge to it, by key.
func (s *Snapshot) Dependents() map[Key][]Key {
	dependents := make(map[Key][]Key, len(s.Records))
	for _, r := range s.Sorted() {
		for _, edge := range r.Edges() {
			dependents[edge] = append(dependents[edge], r.Key)
		}
	}
	return dependents
}

// LastKey returns the highest key in use.
func (s *Snapshot) LastKey() Key {
	var last Key
	for key := range s.Records {
		last = max(last, key)
	}
	for key := range s.Intents {
		last = max(last, key)
	}
	return last
}
