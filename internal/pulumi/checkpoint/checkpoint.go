// Package checkpoint reads and writes the file of `pulumi stack export`. It refuses
// one that is damaged, or that says something which it would have to lose. It knows
// no provider, and nothing of Purlin's state.
package checkpoint

import (
	"encoding/json"
	"time"

	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// MaxBytes is the limit on an export.
const MaxBytes = 256 << 20

// Resource is one entry of an export. It comes after all that it refers to.
type Resource struct {
	Header
	Inputs, Outputs value.Object
}

// Header is all of a resource but its properties.
type Header struct {
	URN    urn.URN `json:"urn"`
	Type   string  `json:"type"`
	Custom bool    `json:"custom"` // false for a component
	ID     string  `json:"id,omitempty"`

	Parent       urn.URN   `json:"parent,omitempty"`
	Provider     string    `json:"provider,omitempty"` // URN::ID
	Dependencies []urn.URN `json:"dependencies,omitempty"`
	DeletedWith  urn.URN   `json:"deletedWith,omitempty"`

	Protect        bool     `json:"protect,omitempty"`
	RetainOnDelete bool     `json:"retainOnDelete,omitempty"`
	SecretOutputs  []string `json:"additionalSecretOutputs,omitempty"`
	IgnoreChanges  []string `json:"ignoreChanges,omitempty"`
	Timeouts       Timeouts `json:"customTimeouts,omitzero"`

	External           bool     `json:"external,omitempty"`           // it is only read
	Delete             bool     `json:"delete,omitempty"`             // a replaced copy that waits to be deleted
	PendingReplacement bool     `json:"pendingReplacement,omitempty"` // it was deleted, and not yet made again
	InitErrors         []string `json:"initErrors,omitempty"`
}

// Reference returns what the resources of a provider name it by.
func (h Header) Reference() string { return string(h.URN) + "::" + h.ID }

// Timeouts are in seconds.
type Timeouts struct {
	Create float64 `json:"create,omitempty"`
	Update float64 `json:"update,omitempty"`
	Delete float64 `json:"delete,omitempty"`
}

// Longest returns the one limit that cuts no operation short.
func (t Timeouts) Longest() time.Duration {
	const century = 100 * 365 * 24 * 3600
	return time.Duration(min(max(t.Create, t.Update, t.Delete, 0), century) * float64(time.Second))
}

// file is an export as JSON.
type file struct {
	Version    int         `json:"version"`
	Features   []string    `json:"features,omitempty"`
	Deployment *deployment `json:"deployment"`
}

type deployment struct {
	Manifest struct {
		Time string `json:"time"`
	} `json:"manifest"`
	Secrets   *secretsProvider  `json:"secrets_providers,omitempty"`
	Resources []json.RawMessage `json:"resources"`
	Pending   []operation       `json:"pending_operations,omitempty"`
}

const passphraseProvider = "passphrase"

type secretsProvider struct {
	Type  string `json:"type"`
	State struct {
		Salt string `json:"salt"`
	} `json:"state"`
}

type operation struct {
	Type     string `json:"type"`
	Resource Header `json:"resource"`
}

type entry struct {
	Header
	Inputs  json.RawMessage `json:"inputs,omitempty"`
	Outputs json.RawMessage `json:"outputs,omitempty"`

	// These ask for what Purlin does not do.
	Taint  bool                `json:"taint,omitempty"`
	ViewOf string              `json:"viewOf,omitempty"`
	Hooks  map[string][]string `json:"resourceHooks,omitempty"`
}
