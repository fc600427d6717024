package wire

import "github.com/purlin-iac/purlin/internal/value"

// Invoke calls a data source. It comes after Declare, once its provider and dependencies have
// had their results. A Result with the same Call answers it.
type Invoke struct {
	Call         int          `json:"call"` // from 1
	Token        string       `json:"token"`
	Arguments    value.Object `json:"arguments,omitempty"`
	Provider     *int         `json:"provider,omitempty"`
	Dependencies []int        `json:"dependencies,omitempty"`
}
